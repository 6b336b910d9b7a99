// Keeps the index and the count of usage current: a child scans after a change, and nothing runs at rest.
import { dirname } from 'node:path'
import { agentWithId } from '../agents/index.ts'
import { type Row, sessionKey, type Snapshot } from '../core/snapshot.ts'
import { namesInPath } from '../core/text.ts'
import { messageOf } from '../core/values.ts'
import type { Live } from '../engine/live.ts'
import type { Machine } from '../toolkit/machine.ts'
import { modifiedAt } from '../toolkit/sources/files.ts'
import { inChild } from './child.ts'
import { allRoots, type Roots, rootsOf } from './roots.ts'
import type { ScannedRoot } from './scan.ts'

/** Some sessions come or go without ever showing as live. A change in the time of a folder reveals them. */
export interface FolderStamp {
  agent: string
  folder: string
  /** 0 if it is not there. */
  modifiedAt: number
  /** The folder has not changed for a long time, so it is checked only in turn with other quiet folders. */
  isQuiet?: boolean
}

/** For each root: how many folders are checked every time, and how many quiet ones are remembered. */
const PER_ROOT = { busy: 16, quiet: 2000 }
/** The quiet folders share at least this many looks, and a look takes no more than `most` of them. */
const QUIET_TURNS = { looks: 4, most: 200 }
/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20

const timeOf = (folder: string): number => modifiedAt(folder) ?? 0

const hasChanged = (stamp: FolderStamp): boolean => timeOf(stamp.folder) !== stamp.modifiedAt

/** Of each root, the top folders and then those that changed last. One that changed during the scan is due again. */
export function stampFolders(listed: readonly ScannedRoot[], scanStartedAt: number): FolderStamp[] {
  const wasDuringScan = (at: number): boolean => at > scanStartedAt - CLOCK_SLACK_MS && at <= Date.now()
  return listed.flatMap(({ agent, root, folders }) => {
    const isTop = ({ folder }: FolderStamp): boolean => folder === root || dirname(folder) === root
    const all = folders
      .map((folder) => ({ agent, folder, modifiedAt: timeOf(folder) }))
      .filter((each) => isTop(each) || each.modifiedAt > 0)
      .sort((a, b) => Number(isTop(b)) - Number(isTop(a)) || b.modifiedAt - a.modifiedAt)
    // A project's folder lies above those of its sessions, of which there can be too many.
    const quiet = all.slice(PER_ROOT.busy).sort((a, b) => namesInPath(a.folder).length - namesInPath(b.folder).length)
    return [
      ...all.slice(0, PER_ROOT.busy),
      ...quiet.slice(0, PER_ROOT.quiet).map((each) => ({ ...each, isQuiet: true })),
    ].map((each) => (wasDuringScan(each.modifiedAt) ? { ...each, modifiedAt: -1 } : each))
  })
}

/**
 * `soon` is for what a list shows at a glance, and `later` for work that begins in a log that was silent. `routine`
 * is for a turn that merely goes on.
 */
const URGENCIES = ['routine', 'later', 'soon'] as const
type Urgency = (typeof URGENCIES)[number]

export const PACE = {
  soon: 1500,
  later: 60_000,
  /** Work that goes on after a longer pause is not routine. */
  pause: 50_000,
  /** This many scans may follow each other closely; beyond that, one in each `refillMs`. */
  burst: 4,
  refillMs: 20_000,
  lookEveryMs: 8000,
}

/** A routine scan skips the logs that had been silent for this long: a pause, the wait for the scan, and a margin. */
const SILENT_MS = PACE.pause + 2 * PACE.later

const isHere = ({ host }: Row): boolean => host === undefined

function urgencyOf(before: Row | undefined, row: Row): Urgency | undefined {
  if (!before || before.title !== row.title) return 'soon'
  const hasMoved = before.updatedAt !== row.updatedAt
  const isAtRest = row.state === 'ready' || row.state === 'error' || row.state === 'stopped'
  if (isAtRest && (hasMoved || before.state !== row.state)) return 'soon'
  if (row.state === 'working' && before.state !== 'working') return 'later'
  if (!hasMoved) return undefined
  return Date.parse(row.updatedAt ?? '') - Date.parse(before.updatedAt ?? '') <= PACE.pause ? 'routine' : 'later'
}

/** The agents whose live sessions have changed in a way that calls for a scan. */
export function changesBetween(before: Snapshot, after: Snapshot): Map<string, Urgency> {
  // A row that has not changed is the same object, and mostly in the same place.
  const changed = (rows: Row[], others: Row[]): Row[] => rows.filter((row, at) => row !== others[at] && isHere(row))
  const earlier = new Map(changed(before.sessions, after.sessions).map((row) => [sessionKey(row), row]))
  const changes = new Map<string, Urgency>()
  for (const row of changed(after.sessions, before.sessions)) {
    const urgency = urgencyOf(earlier.get(sessionKey(row)), row)
    const other = changes.get(row.agent) ?? 'routine'
    if (urgency && URGENCIES.indexOf(urgency) >= URGENCIES.indexOf(other)) changes.set(row.agent, urgency)
    earlier.delete(sessionKey(row))
  }
  for (const { agent, state } of earlier.values()) if (state !== 'stopped') changes.set(agent, 'soon')
  return changes
}

/** Holds the cost of scans within a bound, however much the agents do. */
export class Pace {
  readonly #timing: typeof PACE
  #wantedAt?: number
  /** Each scan uses up `refillMs`. This is when the time used so far will have passed. */
  #paidAt = -Infinity

  constructor(timing = PACE) {
    this.#timing = timing
  }

  get dueAt(): number | undefined {
    const { burst, refillMs } = this.#timing
    return this.#wantedAt === undefined ? undefined : Math.max(this.#wantedAt, this.#paidAt - (burst - 1) * refillMs)
  }

  ask(urgency: Urgency, now: number): void {
    this.#wantedAt = Math.min(this.#wantedAt ?? Infinity, now + this.#timing[urgency === 'soon' ? 'soon' : 'later'])
  }

  started(now: number): void {
    this.#wantedAt = undefined
    this.#paidAt = Math.max(this.#paidAt, now) + this.#timing.refillMs
  }
}

interface KeepOptions {
  timing?: typeof PACE
  skipsIndex?: boolean
  /** After a scan of all agents, whose folders leave megabytes of garbage if the history is long. */
  onScanOfAll?: () => void
}

export function keepIndexCurrent(
  live: Live,
  machine: Machine,
  log: (message: string) => void = () => {},
  { timing = PACE, skipsIndex, onScanOfAll }: KeepOptions = {},
): { stop(): void } {
  const pace = new Pace(timing)
  const stopping = new AbortController()
  let last = live.snapshot()
  let lastSettings = live.settings()
  let wanted: Roots = {}
  let wantsAll = true
  /** When a scan that is not routine was last asked for. A log may stay silent for a whole pause after that. */
  let unusualAt: number | undefined
  let stamps: FolderStamp[] = []
  /** The first of the quiet folders to look at next. */
  let turn = 0
  let timer: Timer | undefined
  let isScanning = false

  function schedule(): void {
    clearTimeout(timer)
    if (pace.dueAt === undefined || isScanning || stopping.signal.aborted) return
    timer = setTimeout(() => void scan(), Math.max(0, pace.dueAt - performance.now()))
  }

  async function scan(): Promise<void> {
    isScanning = true
    pace.started(performance.now())
    const isOfAll = wantsAll
    const skipsBefore = unusualAt === undefined && !wantsAll ? Date.now() - SILENT_MS : undefined
    if (performance.now() - (unusualAt ?? 0) >= timing.pause) unusualAt = undefined
    try {
      const roots = wantsAll ? allRoots(machine, live.settings()) : {}
      for (const [agent, folders] of Object.entries(wanted)) roots[agent] = [...(roots[agent] ?? []), ...folders]
      ;[wanted, wantsAll] = [{}, false]
      stamps = stamps.filter(({ agent }) => !roots[agent])
      const onResult = (found: FolderStamp[]): void => void stamps.push(...found)
      await inChild(
        machine,
        { roots, skipsIndex, skipsBefore },
        { onResult, isBuffered: true, signal: stopping.signal, onWarning: log },
      )
      if (isOfAll) onScanOfAll?.()
    } catch (error) {
      log(`history: ${messageOf(error)}`)
      // No event says when a full disk has room again, and this scan's stamps are lost, so all is scanned again later.
      wantsAll = true
      pace.ask('later', performance.now())
    }
    isScanning = false
    schedule()
  }

  function ask(id: string, urgency: Urgency): void {
    const agent = agentWithId(id)
    if (!agent?.history) return
    if (urgency !== 'routine') unusualAt = performance.now()
    if (urgency !== 'soon' && wanted[id]) return
    // Its process may name a folder of its own, and be gone by the time of the scan.
    wanted[id] = [...new Set([...(wanted[id] ?? []), ...rootsOf(agent, machine, live.settings())])]
    pace.ask(urgency, performance.now())
    schedule()
  }

  function askForAll(): void {
    wantsAll = true
    pace.ask('soon', performance.now())
    schedule()
  }

  function onSnapshot(snapshot: Snapshot): void {
    for (const [id, urgency] of changesBetween(last, snapshot)) ask(id, urgency)
    if (live.settings() !== lastSettings) askForAll()
    ;[last, lastSettings] = [snapshot, live.settings()]
  }

  function look(): void {
    const quiet = stamps.filter(({ isQuiet }) => isQuiet)
    if (turn >= quiet.length) turn = 0
    const share = Math.min(QUIET_TURNS.most, Math.ceil(quiet.length / QUIET_TURNS.looks))
    const due = [...stamps.filter(({ isQuiet }) => !isQuiet), ...quiet.slice(turn, (turn += share))]
    for (const id of new Set(due.filter(hasChanged).map(({ agent }) => agent))) ask(id, 'soon')
  }

  const looking = setInterval(look, timing.lookEveryMs)
  const unsubscribe = live.subscribe(onSnapshot, 'can wait')
  askForAll()
  return {
    stop() {
      unsubscribe()
      stopping.abort()
      clearTimeout(timer)
      clearInterval(looking)
    },
  }
}

/** For `watch`, which shows usage but no history. */
export const keepUsageCurrent = (live: Live, machine: Machine): { stop(): void } =>
  keepIndexCurrent(live, machine, undefined, { skipsIndex: true })
