// Decides when to scan: at file events, at a beat behind them, and when a rule says that time matters.
import type { Agent } from '../agents/agent.ts'
import type { Settings } from '../config/settings.ts'
import type { Marks } from '../core/marks.ts'
import { isNews } from '../core/fields.ts'
import type { Snapshot } from '../core/snapshot.ts'
import type { Machine } from '../toolkit/machine.ts'
import { Watches } from '../toolkit/sources/watches.ts'
import type { ScanDepth } from './agent-scanner.ts'
import { Monitor } from './monitor.ts'
import { firstScan } from './scan-once.ts'

/** Lets the writes of one moment become one scan. */
const GATHER_MS = 15
/** So many scans for writes may follow each other closely. Beyond that there is one in each `everyMs`, in any rhythm. */
export const WRITE_SCANS = { burst: 10, everyMs: 180 }
/** Routine writes that follow each other within this time are left to the next round. */
const STREAM_GAP_MS = 3000
/** How often to check that the agents' processes still run. Waking is half the cost at rest. */
const BEAT_MS = { busy: 400, calm: 1000 }
const CALM_AFTER_MS = 15_000
const STAT_EVERY_MS = 2000
const RESCAN_EVERY_MS = 30_000
/** A gap this long between beats means that the machine slept, or that its clock was set. */
const SLEEP_GAP_MS = 10_000

/** Windows can only list its processes with all their threads, which is too slow for every beat. */
const LISTS_AT_EVERY_BEAT = process.platform !== 'win32'
/** More processes than these are asked whether they run only at the pace of a calm. */
const ASKED_AT_EVERY_BEAT = 60

const DEPTHS: readonly ScanDepth[] = ['events', 'processes', 'stat', 'thorough']

/** Spares the parts that show only states the many snapshots in which a session merely works on. */
export const hasNews = (next: Snapshot, last: Snapshot): boolean =>
  next.sessions.length !== last.sessions.length ||
  next.sessions.some((row, index) => isNews(row, last.sessions[index])) ||
  !Bun.deepEquals(next.health, last.health) ||
  next.limits !== last.limits ||
  next.today !== last.today

/** Keeps a monitor current, and reports the first snapshot and then one at each change of it, the settings or the marks. */
export class Follower {
  readonly monitor: Monitor
  readonly #onSnapshot: (snapshot: Snapshot) => void
  readonly #watches: Watches
  /** Without `agents`, all are wanted. */
  #wanted?: { depth: ScanDepth; agents?: Set<Agent> }
  /** True while a scan is due or under way; what is wanted meanwhile waits for the next. */
  #busy = true
  #stopped = false
  #last?: Snapshot
  #lastSettings?: Settings
  #lastMarks?: Marks
  #deadlines: Timer[] = []
  #beat?: Timer
  /** The sum of the beats so far, which neither sleep nor the clock can disturb. */
  #beatenMs = 0
  #changedAtMs = 0
  #beatAt = 0
  /** Each scan for writes uses up `everyMs`. This is when the time used so far will have passed. */
  #writesPaidAt = -Infinity
  /** A scan that waits for that, and for nothing else. */
  #heldScan?: Timer
  /** Whether anybody takes every snapshot, and not only the news. */
  #isFollowed = true
  #routineAt = -Infinity
  /** The agents whose routine writes are left to the rounds, until those writes stop. */
  readonly #putOff = new Set<Agent>()

  constructor(
    agents: readonly Agent[],
    machine: Machine,
    onSnapshot: (snapshot: Snapshot) => void,
    watches = new Watches(),
  ) {
    this.#onSnapshot = onSnapshot
    this.#watches = watches
    this.monitor = new Monitor(agents, machine, {
      wake: (depth, agent) => this.wake(depth, agent),
      noteRoutine: (agent) => this.#noteRoutine(agent),
      watches,
    })
  }

  async start(): Promise<void> {
    await firstScan(this.monitor)
    this.#beatAt = this.monitor.machine.now()
    this.#awaitBeat()
    this.#afterScan()
  }

  wake(depth: ScanDepth, agent?: Agent): void {
    const wanted = (this.#wanted ??= { depth, agents: new Set() })
    if (DEPTHS.indexOf(depth) > DEPTHS.indexOf(wanted.depth)) wanted.depth = depth
    if (agent) wanted.agents?.add(agent)
    else wanted.agents = undefined
    if (this.#heldScan && depth !== 'events') {
      clearTimeout(this.#heldScan)
      ;[this.#heldScan, this.#busy] = [undefined, false]
    }
    this.#schedule()
  }

  setFollowed(isFollowed: boolean): void {
    this.#isFollowed = isFollowed
    if (isFollowed) this.#stopPuttingOff()
  }

  stop(): void {
    this.#stopped = true
    clearTimeout(this.#beat)
    this.#deadlines.forEach(clearTimeout)
    this.monitor.close()
  }

  #noteRoutine(agent: Agent): void {
    const wasStreaming = this.#isStreaming()
    this.#routineAt = this.#beatenMs
    if (this.#isFollowed || !wasStreaming) return this.wake('events', agent)
    this.#putOff.add(agent)
    this.#watches.hold()
  }

  #stopPuttingOff(): void {
    for (const agent of this.#putOff) this.wake('events', agent)
    this.#putOff.clear()
    this.#watches.release()
  }

  #isStreaming(): boolean {
    return this.#beatenMs - this.#routineAt <= STREAM_GAP_MS
  }

  #schedule(): void {
    if (this.#busy || !this.#wanted) return
    this.#busy = true
    // A round comes from the beat and has no burst to wait for, so a timer would only wake the process once more.
    if (this.#wanted.depth === 'stat') return void this.#scan()
    const waitMs = this.#wanted.depth === 'events' ? Math.min(this.#owedMs(), WRITE_SCANS.everyMs) : 0
    const timer = setTimeout(() => void this.#scan(), Math.max(GATHER_MS, waitMs))
    if (waitMs > GATHER_MS) this.#heldScan = timer
  }

  async #scan(): Promise<void> {
    this.#heldScan = undefined
    this.#checkClock()
    this.#watches.catchUp()
    for (const agent of this.#putOff) this.wake('events', agent)
    const wanted = this.#wanted
    this.#wanted = undefined
    if (wanted?.depth === 'events') this.#payForWrites()
    if (wanted && !this.#stopped) await this.monitor.scan(wanted.depth, wanted.agents)
    this.#afterScan()
  }

  /** How long the next scan for writes has to wait. */
  #owedMs(): number {
    return this.#writesPaidAt - (WRITE_SCANS.burst - 1) * WRITE_SCANS.everyMs - this.monitor.machine.now()
  }

  #payForWrites(): void {
    const { burst, everyMs } = WRITE_SCANS
    const now = this.monitor.machine.now()
    // The limit holds if the clock is set back.
    this.#writesPaidAt = Math.min(Math.max(this.#writesPaidAt, now) + everyMs, now + burst * everyMs)
  }

  #afterScan(): void {
    if (this.#stopped) return this.stop()
    const now = this.monitor.machine.now()
    this.#deadlines.forEach(clearTimeout)
    this.#deadlines = this.monitor
      .deadlines()
      .map(({ agent, at }) =>
        setTimeout(() => this.wake('processes', agent), Math.max(0, Math.min(at - now, SLEEP_GAP_MS))),
      )

    const snapshot = this.monitor.snapshot()
    const hasChanged =
      snapshot.sessions !== this.#last?.sessions ||
      !Bun.deepEquals(snapshot.health, this.#last.health) ||
      snapshot.limits !== this.#last.limits ||
      snapshot.today !== this.#last.today ||
      this.monitor.settings !== this.#lastSettings ||
      this.monitor.marks.current !== this.#lastMarks
    // Sessions that merely work on, with nobody to see it, need no quick beat.
    if (hasChanged && (this.#isFollowed || !this.#last || hasNews(snapshot, this.#last)))
      this.#changedAtMs = this.#beatenMs
    this.#last = snapshot
    this.#lastSettings = this.monitor.settings
    this.#lastMarks = this.monitor.marks.current
    // The scan may have added listeners, or ended their patience.
    this.#watches.review()
    this.#busy = false
    this.#schedule()
    if (hasChanged) this.#onSnapshot(snapshot)
  }

  /** On waking, a scan may come before the next beat, and must not take the sleep for silence. */
  #checkClock(): void {
    const gap = { from: this.#beatAt, to: this.monitor.machine.now() }
    const slept = gap.to - gap.from > SLEEP_GAP_MS
    this.#beatAt = gap.to
    if (slept) this.monitor.noteSleep(gap)
    if (slept || gap.to < gap.from) this.wake('thorough')
  }

  #awaitBeat(): void {
    const ms = this.#beatenMs - this.#changedAtMs < CALM_AFTER_MS ? BEAT_MS.busy : BEAT_MS.calm
    this.#beat = setTimeout(() => this.#onBeat(ms), ms)
  }

  #onBeat(ms: number): void {
    this.#beatenMs += ms
    this.#awaitBeat()
    const isTurnOf = (everyMs: number): boolean => this.#beatenMs % everyMs < ms
    this.#checkClock()
    this.#watches.poll()
    if (!this.#isStreaming()) this.#stopPuttingOff()
    // While writes come faster than their scans may, the checks between two rounds are those of a calm.
    const isFlooded = this.#owedMs() > -WRITE_SCANS.everyMs
    const isEager = ms === BEAT_MS.busy && !isFlooded
    if (isTurnOf(RESCAN_EVERY_MS)) this.wake('thorough')
    else if (isTurnOf(STAT_EVERY_MS)) this.wake('stat')
    else if (isEager || isTurnOf(BEAT_MS.calm)) this.#checkProcesses(isEager, isTurnOf(BEAT_MS.calm))
  }

  /** The list tells of most exits, but not of a process that its parent has yet to reap. For that, each is asked. */
  #checkProcesses(isEager: boolean, isCalmTurn: boolean): void {
    const { monitor } = this
    const asksEach = isCalmTurn || !LISTS_AT_EVERY_BEAT || monitor.processCount <= ASKED_AT_EVERY_BEAT
    if ((asksEach && monitor.hasLostProcess()) || (isEager && monitor.hasPolledNews())) return this.wake('stat')
    const depth = LISTS_AT_EVERY_BEAT && monitor.listProcesses()
    if (depth) this.wake(depth)
  }
}
