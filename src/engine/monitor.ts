import type { Agent } from '../agents/agent.ts'
import { answersEnabled, NOTIFICATIONS } from '../config/app-settings.ts'
import { readSettingsFile } from '../config/file.ts'
import type { Setting } from '../config/setting.ts'
import { Settings } from '../config/settings.ts'
import { marked } from '../core/marks.ts'
import type { RosterEntry } from '../core/roster.ts'
import { CLOCK_SLACK_MS } from '../core/set-back.ts'
import type { HealthEntry, Row, Snapshot } from '../core/snapshot.ts'
import type { Finding } from '../core/tally.ts'
import { unlessThrown } from '../core/values.ts'
import type { Span } from '../core/verdict.ts'
import type { Process } from '../os/processes.ts'
import type { Machine } from '../toolkit/machine.ts'
import { type Depth, TrackedPath, type Watching } from '../toolkit/sources/tracked-path.ts'
import type { Watches } from '../toolkit/sources/watches.ts'
import { AgentScanner, type ScanDepth } from './agent-scanner.ts'
import { DialogBoard } from './dialog-board.ts'
import { knownSettings } from './known-settings.ts'
import { MarkStore } from './mark-store.ts'
import { nestAcrossAgents } from './nesting.ts'
import { guestAgent, Reporters } from './reporters.ts'
import type { Root } from './roots.ts'
import { SortedRows } from './rows.ts'
import { UsageBoard } from './usage-board.ts'

const isBlank = (settings?: Settings): boolean =>
  settings !== undefined && !settings.fault && Object.keys(settings.values).length === 0

/** The settings as the file has them now. While it is broken, the last good ones stay in force, if there were any. */
export class LiveSettings {
  current = new Settings()
  problems: readonly string[] = []
  readonly #path: string
  readonly #known: readonly Setting[]
  readonly #file: TrackedPath<Settings>
  #last?: Settings

  constructor(path: string, known: readonly Setting[], watching?: Watching) {
    this.#path = path
    this.#known = known
    this.#file = new TrackedPath(path, 'file', () => () => readSettingsFile(path).settings, watching)
  }

  update(depth: Depth): void {
    const hasChanged = this.#file.update(depth)
    const isMissing = !this.#file.hasFailed && !this.#file.value
    // Most users have no file. A link to none looks the same, and is found by the thorough look.
    if (isMissing && !hasChanged && depth === 'stat' && isBlank(this.#last)) return
    // An editor empties or removes the file for a moment as it saves, which must not turn on what the user turned off.
    // So such a file counts only at the next regular look.
    if (this.#last && depth === 'events' && (isMissing || isBlank(this.#file.value))) return
    const read = (!this.#file.hasFailed && this.#file.value) || readSettingsFile(this.#path).settings
    if (read === this.#last || (isBlank(read) && isBlank(this.#last))) return
    if (!read.fault || !this.#last) this.current = read
    this.#last = read
    this.problems = [...read.problems(this.#known), ...read.unknownKeys(this.#known)]
  }

  close(): void {
    this.#file[Symbol.dispose]()
  }
}

const SLEEPS_KEPT = 50

export interface Listener {
  /** Asks for a scan: of one agent, or of all if none is named. */
  wake(depth: ScanDepth, agent?: Agent): void
  /** Asks for a scan that can wait, since a session has only written that it works on. */
  noteRoutine?(agent: Agent): void
  /** Without these, nothing is watched. */
  watches?: Watches
}

export interface AgentReport {
  agent: Agent
  roots: Root[]
  findings: Finding[]
  sessions: RosterEntry[]
}

/** Whether anything of the agent is on this machine. */
export const isPresent = ({ roots, sessions, findings }: AgentReport): boolean =>
  sessions.length + findings.length > 0 || roots.some(({ exists, processes }) => exists || processes.length > 0)

function healthOf(agent: string, findings: readonly Finding[]): HealthEntry[] {
  if (findings.length === 0) return []
  return [...Map.groupBy(findings, ({ problem }) => problem)].map(([problem, same]) => ({
    agent,
    problem,
    count: same.reduce((sum, { count }) => sum + count, 0),
  }))
}

/** Joins agents, files and processes into snapshots. It scans only when told to: `follow.ts` decides when. */
export class Monitor {
  readonly machine: Machine
  /** The app's records that cannot be kept just now, by their settings' keys. */
  readonly unsaved = new Set<string>()
  readonly marks: MarkStore
  readonly dialogs: DialogBoard
  readonly #scanners: AgentScanner[]
  readonly #rows = new SortedRows((row) => this.mark(this.dialogs.addTo(this.#usage.addTo(row))))
  readonly #settings: LiveSettings
  readonly #reporters: Reporters
  readonly #usage: UsageBoard
  readonly #listener: Listener
  #sleeps: Span[] = []
  #lookedAt = 0
  #listed: readonly Process[] = []

  constructor(agents: readonly Agent[], machine: Machine, listener: Listener) {
    this.machine = machine
    const { watches } = listener
    const watching = watches && { watches, onEvent: () => listener.wake('events') }
    this.#settings = new LiveSettings(machine.settingsPath, knownSettings(agents), watching)
    this.#reporters = new Reporters(machine.dataFolder, watching)
    this.marks = new MarkStore(machine, () => this.#rows.markAgain(), watching)
    this.#usage = new UsageBoard(machine, () => this.#rows.markAgain(), watching)
    const onDialogs = (): void => {
      this.#rows.markAgain()
      listener.wake('events')
    }
    this.dialogs = new DialogBoard(machine, onDialogs, watching)
    this.#listener = listener
    this.#scanners = agents.map((agent) => this.#scannerFor(agent))
  }

  get settings(): Settings {
    return this.#settings.current
  }

  get settingsProblems(): readonly string[] {
    return this.#settings.problems
  }

  /** Scans must not overlap. */
  async scan(depth: ScanDepth, only?: ReadonlySet<Agent>): Promise<void> {
    if (this.#noteSetBack()) [depth, only] = ['thorough', undefined]
    const fileDepth = depth === 'processes' ? 'events' : depth
    this.#settings.update(fileDepth)
    this.marks.update(fileDepth)
    this.#usage.update(fileDepth)
    if (depth !== 'events') this.machine.table.refresh(depth === 'thorough')
    const offer = this.settings.get(answersEnabled) ? this.dialogs.offer : undefined
    this.dialogs.update(fileDepth, offer !== undefined)
    const reporters = this.#reporters.ids(fileDepth)
    const guests = reporters.filter((id) => !this.#scanners.some(({ agent }) => agent.id === id))
    this.#scanners.push(...guests.map((id) => this.#scannerFor(guestAgent(id))))
    const { moves } = this.#rows
    for (const scanner of this.#scanners) {
      if (only && !only.has(scanner.agent)) continue
      const hasReports = reporters.includes(scanner.agent.id)
      const conditions = { settings: this.settings, hasReports, sleeps: this.#sleeps, offer }
      if (!scanner.staysAbsent(depth, conditions)) await scanner.scan(depth, conditions)
    }
    if (this.#rows.moves !== moves) nestAcrossAgents(this.#scanners, this.machine.table)
  }

  reports(): AgentReport[] {
    return this.#scanners.map((scanner) => ({
      agent: scanner.agent,
      roots: scanner.roots,
      findings: scanner.findings,
      sessions: scanner.rows.sessions(),
    }))
  }

  /** What is wrong with whosup's own data folder. */
  ownFindings(): Finding[] {
    const unsaved = [...this.unsaved].map((where): Finding => ({ problem: 'unsaved-records', where, count: 1 }))
    const ofReports = this.#reporters.findings()
    // Where the data folder itself cannot be read, that is one problem and not one for each file.
    const ofMarks = this.marks
      .findings()
      .filter(({ problem, detail }) => !ofReports.some((each) => each.problem === problem && each.detail === detail))
    return [...ofReports, ...ofMarks, ...unsaved]
  }

  /** Its list of sessions, and each row, is the same object until it changes. */
  snapshot(): Snapshot {
    const health = this.#scanners.flatMap(({ agent, findings }) => healthOf(agent.id, findings))
    health.push(...healthOf('whosup', this.ownFindings()))
    const count = this.settingsProblems.length
    if (count > 0) health.push({ agent: 'whosup', problem: 'bad-settings', count })
    return { version: 1, sessions: this.#rows.current, health, limits: this.#usage.limits, today: this.#usage.today }
  }

  /** When each agent next needs a scan though no file may change. */
  deadlines(): { agent: Agent; at: number }[] {
    return this.#scanners.filter(({ dueAt }) => dueAt < Infinity).map(({ agent, dueAt }) => ({ agent, at: dueAt }))
  }

  /** On how many processes the snapshot depends. */
  get processCount(): number {
    return this.#scanners.reduce((sum, { pids }) => sum + pids.length, 0)
  }

  /** Whether a process has ended on which the snapshot depends. Those in `listed` are taken to run. */
  hasLostProcess(listed?: ReadonlySet<number>): boolean {
    const hasEnded = (pid: number): boolean => !listed?.has(pid) && !this.machine.table.isRunning(pid)
    return this.#scanners.some(({ pids }) => pids.some(hasEnded))
  }

  /** Lists the processes, which costs far less than a scan, and says which scan they call for. */
  listProcesses(): ScanDepth | undefined {
    const { table } = this.machine
    const before = this.#listed
    table.refresh(false)
    this.#listed = table.all()
    if (this.#listed === before) return undefined
    if (this.hasLostProcess(new Set(this.#listed.map(({ pid }) => pid)))) return 'stat'
    const isOfAgent = (process: Process): boolean =>
      this.#scanners.some(({ agent }) => unlessThrown(() => agent.matches(process)))
    return new Set(this.#listed).difference(new Set(before)).values().some(isOfAgent) ? 'processes' : undefined
  }

  /** Whether something has changed of which no event tells, such as a process that has been suspended. */
  hasPolledNews(): boolean {
    return this.#scanners.some((scanner) => scanner.hasPolledNews())
  }

  expectsAnswer(): boolean {
    return this.#scanners.some((scanner) => scanner.expectsAnswer)
  }

  /** A row of this machine or another, with what the user has acknowledged and muted. */
  readonly mark = (row: Row): Row => {
    if (row.asks?.answerable && !this.settings.get(answersEnabled))
      row = { ...row, asks: { ...row.asks, answerable: undefined } }
    const isAttended = row.headless && this.settings.get(NOTIFICATIONS.headless)
    return marked(isAttended ? { ...row, attended: true } : row, this.marks.current, this.machine.now())
  }

  noteSleep(sleep: Span): void {
    this.#sleeps = [...this.#sleeps, sleep].slice(-SLEEPS_KEPT)
  }

  close(): void {
    this.#settings.close()
    this.#reporters.close()
    this.marks.close()
    this.#usage.close()
    this.dialogs.close()
    for (const scanner of this.#scanners) scanner.close()
  }

  /** Says whether the clock has been set back since the last look. */
  #noteSetBack(): boolean {
    const now = this.machine.now()
    const ms = this.#lookedAt - now
    this.#lookedAt = now
    if (ms <= CLOCK_SLACK_MS) return false
    this.machine.table.setBack(ms)
    this.#sleeps = this.#sleeps.map(({ from, to }) => ({ from: from - ms, to: to - ms }))
    for (const scanner of this.#scanners) scanner.setBack(ms)
    return true
  }

  #scannerFor(agent: Agent): AgentScanner {
    const listener = this.#listener
    const { watches } = listener
    // A file that comes or goes suggests that a process did.
    const onEvent = (replaced: boolean, isRoutine?: boolean): void =>
      isRoutine ? listener.noteRoutine?.(agent) : listener.wake(replaced ? 'processes' : 'events', agent)
    return new AgentScanner(
      agent,
      this.machine,
      this.#rows.listFor(agent.id),
      () => listener.wake('processes', agent),
      watches && { watches, onEvent },
    )
  }
}
