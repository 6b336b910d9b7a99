import type { Adapter, Agent, Scan } from '../agents/agent.ts'
import type { Process } from '../os/processes.ts'
import { joinReports } from '../session/join-reports.ts'
import { holderPids, type Observation } from '../session/observation.ts'
import type { Listed } from '../session/roster.ts'
import { redateObservation, redater, redateReports } from '../session/set-back.ts'
import type { Settings } from '../settings/settings.ts'
import { Files } from '../sources/files.ts'
import { gitBranch } from '../sources/git-branch.ts'
import { Memory } from '../sources/memory.ts'
import { errorCode, type Finding } from '../sources/tally.ts'
import type { Depth, Watching } from '../sources/tracked-path.ts'
import { Inputs, isSameList } from './inputs.ts'
import type { Machine } from './machine.ts'
import { Matches } from './matches.ts'
import { Rest } from './rest.ts'
import { findRoots, hasOurHome, type Root } from './roots.ts'

/** An answer wakes the monitor by itself; this is for one that never comes. */
const ANSWER_POLL_MS = 250
const STARTS_WITHIN_MS = 60_000

export interface AgentView {
  roots: Root[]
  observations: Observation[]
  findings: Finding[]
  lookAgainAt?: number
  expectsAnswer?: boolean
}

type Given = Pick<Scan, 'settings' | 'reports'> & { depth: Depth }

/** An agent notes the branch only now and then, if at all. */
function withBranch(seen: Observation, files: Files, memory: Memory): Observation {
  const branch = seen.details.cwd && gitBranch(files, memory, seen.details.cwd)
  return branch ? { ...seen, details: { ...seen.details, branch } } : seen
}

/** Runs one agent's adapter over its roots. Whatever goes wrong there stays with that agent and root. */
export class AgentScanner {
  readonly agent: Agent
  view: AgentView = { roots: [], observations: [], findings: [] }
  readonly #machine: Machine
  readonly #wake: () => void
  readonly #watching?: Watching
  readonly #matches: Matches
  /** Holds a memory for each root, so that a root that is no longer in use takes all its state with it. */
  readonly #roots = new Memory()
  readonly #rest = new Rest()
  #adapter?: Adapter
  #lastFound?: { processes: readonly Process[]; settings: Settings; roots: Root[] }
  #setBackMs = 0
  #inputs: Inputs

  constructor(agent: Agent, machine: Machine, wake: () => void, watching?: Watching) {
    this.agent = agent
    this.#machine = machine
    this.#wake = wake
    this.#watching = watching
    this.#matches = new Matches(agent, machine)
    this.#inputs = new Inputs(machine.table)
  }

  async scan(depth: Depth, settings: Settings, hasReports: boolean): Promise<void> {
    const view: AgentView = { roots: [], observations: [], findings: [] }
    this.#inputs.release()
    const inputs = (this.#inputs = new Inputs(this.#machine.table))
    try {
      const processes = inputs.noteProcesses(() => this.#matches.current())
      view.roots = this.#findRoots(processes, depth, settings)
      inputs.noteRoots(view.roots)
      const inUse = view.roots.filter((root) => root.exists || root.processes.length > 0)
      if (inUse.length > 0) this.#adapter ??= await this.agent.load?.()
      const adapter = this.#adapter
      const memory = this.#roots.keep('own', () => new Memory())
      const files = inputs.noteFiles(new Files(memory, depth, this.#machine.now(), this.#watching))
      const stored = hasReports
        ? (await import('./reports.ts')).readReports(this.agent, this.#machine, files, memory)
        : []
      const reports = this.#setBackMs ? redateReports(stored, redater(this.#machine.now, this.#setBackMs)) : stored
      const found = inUse.flatMap((root) =>
        adapter ? this.#observe(adapter, root, { depth, settings, reports }, view) : [],
      )
      const knownPids = new Set(inUse.flatMap((root) => root.processes.map(({ pid }) => pid)))
      view.observations = joinReports(found, reports, knownPids).map((seen) => withBranch(seen, files, memory))
      inputs.noteChildren([...knownPids, ...holderPids(view.observations)])
      view.findings.push(...files.findings())
      memory.sweep()
      this.#roots.sweep()
    } catch (error) {
      view.findings.push({ problem: 'adapter-failed', where: this.agent.id, detail: errorCode(error), count: 1 })
    }
    this.#rest.noteScan(this.#machine.now(), depth === 'events' || !Bun.deepEquals(view, this.view))
    this.view = view
  }

  /** Whether what the last scan read has changed, or time alone may have changed what it means. */
  isDue(sessions: readonly Listed[], keepStoppedMs: number): boolean {
    const now = this.#machine.now()
    if (!this.#inputs.haveChanged()) return this.#rest.isOver(sessions, keepStoppedMs, now)
    this.#rest.noteChange(now)
    return true
  }

  /** What adapters remember is full of times, so they begin afresh. */
  setBack(ms: number): void {
    this.#setBackMs += ms
    this.close()
  }

  close(): void {
    this.#roots[Symbol.dispose]()
  }

  /** A write to a file moves no folder, and is what nearly every scan of a working agent is for. */
  #findRoots(processes: readonly Process[], depth: Depth, settings: Settings): Root[] {
    const last = this.#lastFound
    const isAsBefore = depth === 'events' && last?.settings === settings && isSameList(last.processes, processes)
    if (isAsBefore && last.roots.every(({ exists }) => exists)) return last.roots
    this.#lastFound = { processes, settings, roots: findRoots(this.agent, processes, this.#machine, settings) }
    return this.#lastFound.roots
  }

  #observe(adapter: Adapter, root: Root, { depth, settings, reports }: Given, view: AgentView): Observation[] {
    const machine = this.#machine
    const { home, connect } = machine
    const { table } = this.#inputs
    const now = machine.now()
    const memory = this.#roots.keep(`memory ${root.path}`, () => new Memory())
    const last = this.#roots.keep(`last ${root.path}`, (): { observations: Observation[] } => ({ observations: [] }))
    const files = this.#inputs.noteFiles(new Files(memory, depth, now, this.#watching))
    const scan: Scan = {
      now,
      clock: machine.now,
      redate: redater(machine.now, this.#setBackMs),
      home,
      root: root.path,
      settings,
      reports,
      files,
      memory,
      table,
      connect,
      readPane: machine.readPane,
      processes: root.processes,
      wake: this.#wake,
      ownProcess: (pid) => (table.get(pid) && hasOurHome(machine, pid) ? table.get(pid) : undefined),
      report: (problem, where, detail) => view.findings.push({ problem, where, detail, count: 1 }),
      lookAgainIn: (ms) => (view.lookAgainAt = Math.min(now + ms, view.lookAgainAt ?? Infinity)),
      expectAnswer() {
        view.expectsAnswer = true
        scan.lookAgainIn(ANSWER_POLL_MS)
      },
    }
    // A first run makes its folder within moments.
    if (!root.exists && root.processes.some(({ startedAt }) => now - startedAt > STARTS_WITHIN_MS))
      scan.report('missing-folder', root.path)
    try {
      const found = adapter.observe(scan)
      last.observations = this.#setBackMs ? found.map((seen) => redateObservation(seen, scan.redate)) : found
      memory.sweep()
    } catch (error) {
      scan.report('adapter-failed', root.path, errorCode(error))
      last.observations = last.observations.filter(
        ({ holder }) => holder.kind === 'process' && table.isRunning(holder.pid),
      )
    }
    view.findings.push(...files.findings())
    return last.observations
  }
}
