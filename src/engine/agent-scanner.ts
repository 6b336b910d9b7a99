// Keeps one agent's rows current. One job finds its sessions, and each session has a job of its own, so that a write
// costs that session's work alone. Whatever goes wrong stays with that agent, root or session.
import { existsSync, readdirSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import type { Agent } from '../agents/agent.ts'
import type { Settings } from '../config/settings.ts'
import type { Decided } from '../core/family.ts'
import { findFamilies, joinReports, type Reported } from '../core/join-reports.ts'
import { holderPids, type Observation } from '../core/observation.ts'
import { redateObservation, redater, redateReports } from '../core/set-back.ts'
import { isFormatProblem } from '../core/snapshot.ts'
import { errorCode, type Finding } from '../core/tally.ts'
import { unlessThrown } from '../core/values.ts'
import type { Span } from '../core/verdict.ts'
import { mergeDetails } from '../core/vocabulary.ts'
import { ancestorsOf, childrenOf, type Process, type ProcessTable } from '../os/processes.ts'
import type { Machine } from '../toolkit/machine.ts'
import type { Adapter, LiveSession, Scan } from '../toolkit/scan.ts'
import { FileCache } from '../toolkit/sources/file-cache.ts'
import type { Files } from '../toolkit/sources/files.ts'
import { gitDetails } from '../toolkit/sources/git.ts'
import type { Watching } from '../toolkit/sources/tracked-path.ts'
import { dispose, StateMap } from '../toolkit/state.ts'
import { bounded } from '../toolkit/asks.ts'
import type { Offer } from '../toolkit/dialogs.ts'
import { Job, type JobScan } from './job.ts'
import { notUnderstood } from './moved-on.ts'
import type { Reports } from './reports.ts'
import { findRoots, isWatched, type Root } from './roots.ts'
import type { RowList } from './rows.ts'
import { Terminals } from './terminal-watch.ts'

/** All agents ask about the same list, and share one set of it. */
const sets = new WeakMap<readonly Process[], ReadonlySet<Process>>()

function setOf(all: readonly Process[]): ReadonlySet<Process> {
  const set = sets.get(all) ?? new Set(all)
  sets.set(all, set)
  return set
}

/** One agent's processes. Each process is matched once, when it first appears. */
export class Matches {
  readonly #agent: Agent
  readonly #machine: Machine
  #tried: ReadonlySet<Process> = new Set()
  #matching: Process[] = []

  constructor(agent: Agent, machine: Machine) {
    this.#agent = agent
    this.#machine = machine
  }

  current(settings: Settings): Process[] {
    const all = setOf(this.#machine.table.all())
    if (all !== this.#tried) {
      const added = [...all.difference(this.#tried)].filter((process) => this.#agent.matches(process))
      this.#matching = [...this.#matching.filter((process) => all.has(process)), ...added]
      this.#tried = all
    }
    return this.#matching.filter(
      (process) =>
        isWatched(this.#agent, process, this.#machine, settings) && this.#machine.table.isRunning(process.pid),
    )
  }
}

const STARTS_WITHIN_MS = 60_000
/** How often to look for the process that would end a guessed wait. */
const COMMAND_POLL_MS = 200
/** A session without a process is ended by timers alone, and the shortest of them is under a minute. */
const UNOWNED_POLL_MS = 2000
/** How many idle sessions a round or a thorough scan looks at without a cause. Where there are more, they take turns. */
export const IDLE_PER_TURN = 30

/** `processes` is an `events` scan that also refreshes the process table. */
export type ScanDepth = 'events' | 'processes' | 'stat' | 'thorough'

/** What the monitor tells a scanner at each scan. */
export interface Conditions {
  settings: Settings
  hasReports: boolean
  sleeps: readonly Span[]
  offer?: Offer
}

/** A root or a session, with what its adapter keeps from one run to the next. */
class Scope {
  readonly state = new Map<object, unknown>()
  /** What the last run that did not fail gave. */
  sessions: LiveSession[] = []
  observations: Observation[] = [];

  [Symbol.dispose](): void {
    this.state.forEach(dispose)
  }
}

interface Member {
  session: LiveSession
  root: Root
  parentId?: string
}

/** A top-level session with those that its commands started. They are decided together. */
interface Family {
  job: Job
  members: Member[]
  reportPaths: string[]
  terminals: Terminals
  /** The ids that it had at its last run. */
  ids: string[]
  /** All of it is ready and has no time left to run out, so only a write or an exit can change its state. */
  isIdle?: boolean
}

const isSameList = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index])

export class AgentScanner {
  readonly agent: Agent
  readonly rows: RowList
  roots: Root[] = []
  /** The processes whose exit would change a row. */
  pids: readonly number[] = []
  findings: Finding[] = []
  expectsAnswer = false
  /** When it next needs a scan, though no file may change. */
  dueAt = Infinity
  readonly #machine: Machine
  readonly #wake: () => void
  readonly #cache: FileCache
  readonly #matches: Matches
  readonly #finder: Job
  readonly #rootScopes = new StateMap<Scope>()
  readonly #sessionScopes = new StateMap<Scope>()
  readonly #families = new Map<string, Family>()
  /** Those that are stale, wait for a time or have a problem. A write looks at no other. */
  readonly #unsettled = new Set<Family>()
  #conditions?: Conditions
  #adapter?: Adapter
  #reports?: Reports
  #knownPids: ReadonlySet<number> = new Set()
  /** Each says whether something that the finder learnt of the processes has changed. */
  #processChecks: (() => boolean)[] = []
  #setBackMs = 0
  readonly #turns = { rounds: 0, thorough: 0 }

  constructor(agent: Agent, machine: Machine, rows: RowList, wake: () => void, watching?: Watching) {
    this.agent = agent
    this.rows = rows
    this.#machine = machine
    this.#wake = wake
    this.#cache = new FileCache(machine.now, watching)
    this.#matches = new Matches(agent, machine)
    this.#finder = new Job(this.#cache, false, () => {}, wake)
  }

  async scan(depth: ScanDepth, conditions: Conditions): Promise<void> {
    const isRound = depth === 'stat'
    if (this.#mustFindAgain(depth, conditions)) this.#finder.markStale()
    this.#conditions = conditions
    this.#cache.refresh(depth === 'processes' ? 'events' : depth)
    const now = this.#machine.now()
    const hasCause = this.#finder.isDue(now, isRound) || (isRound && now >= this.rows.expiresAt)
    const isWhole = hasCause || depth === 'thorough'
    if (isWhole) await this.#scanAll(conditions, hasCause ? undefined : this.#outOfTurn(this.#turns.thorough++))
    const skipped = isRound ? this.#outOfTurn(this.#turns.rounds++) : undefined
    const isDue = (family: Family): boolean =>
      !skipped?.has(family) && family.job.isDue(now, isRound, skipped && family.isIdle)
    const candidates = isRound ? this.#families.values() : this.#unsettled.values()
    for (const family of candidates.filter(isDue).toArray()) {
      const { ids } = family
      const decided = this.#observe(family, conditions)
      if (decided) this.rows.update(decided, ids, this.#machine.now(), conditions.settings)
    }
    const jobs = [this.#finder, ...[...this.#unsettled].map(({ job }) => job)]
    this.findings = [...jobs.flatMap((job) => job.findings), ...this.#cache.findings()]
    if (isWhole || this.rows.hasNotUnderstood || this.findings.some(isFormatProblem))
      this.rows.markNotUnderstood(notUnderstood(this.agent, this.rows.sessions(), this.findings, this.#machine.table))
    this.expectsAnswer = jobs.some((job) => job.expectsAnswer)
    this.dueAt = Math.min(this.#cache.dueAt, ...jobs.map(({ isStale, dueAt }) => (isStale ? now : dueAt)))
  }

  /** Most agents are not on the machine. A scan of one finds nothing until its folder, a process or a report comes. */
  staysAbsent(depth: ScanDepth, conditions: Conditions): boolean {
    if (this.#finder.isStale || this.#families.size > 0 || this.rows.expiresAt < Infinity) return false
    if (conditions.hasReports || this.findings.length > 0 || this.roots.some(isInUse)) return false
    if (depth === 'thorough' && this.agent.otherRoots) return false
    // A change of the processes is told only once, so it is noted for the scan.
    if (this.#mustFindAgain(depth, conditions)) this.#finder.markStale()
    return !this.#finder.isStale
  }

  hasPolledNews(): boolean {
    const skipped = this.#outOfTurn(this.#turns.rounds)
    return this.#families.values().some((family) => !skipped?.has(family) && family.job.hasPolledNews())
  }

  /** What adapters remember is full of times, so they begin afresh. */
  setBack(ms: number): void {
    this.#setBackMs += ms
    this.rows.setBack(ms)
    this.close()
  }

  close(): void {
    for (const { job } of this.#families.values()) job.close()
    this.#finder.close()
    this.#families.clear()
    this.#unsettled.clear()
    this.#rootScopes.keepOnly([])
    this.#sessionScopes.keepOnly([])
  }

  #mustFindAgain(depth: ScanDepth, { settings, hasReports }: Conditions): boolean {
    if (settings !== this.#conditions?.settings || hasReports !== this.#conditions.hasReports) return true
    if (depth === 'events') return false
    if (this.roots.some(({ path, exists }) => existsSync(path) !== exists)) return true
    // A check that throws meets a fault which the finder will meet too, and count.
    return unlessThrown(() => this.#processChecks.some((hasChanged) => hasChanged())) ?? true
  }

  /** The idle families that this turn leaves out. Nothing where there are too few to take turns. */
  #outOfTurn(turn: number): ReadonlySet<Family> | undefined {
    if (this.#families.size <= IDLE_PER_TURN) return undefined
    const all = [...this.#families.values()]
    const groups = Math.ceil(all.length / IDLE_PER_TURN)
    const isQuiet = (family: Family): boolean => !family.job.isSettling && !this.#unsettled.has(family)
    return new Set(all.filter((family, index) => index % groups !== turn % groups && family.isIdle && isQuiet(family)))
  }

  async #scanAll(conditions: Conditions, skipped?: ReadonlySet<Family>): Promise<void> {
    let failure: unknown
    this.#processChecks = []
    try {
      const processes = this.#watchProcesses(() => this.#matches.current(conditions.settings))
      this.roots = findRoots(this.agent, processes, this.#machine, conditions.settings)
      if (!this.#adapter && this.#needsAdapter(conditions)) this.#adapter = await this.agent.load?.()
      if (conditions.hasReports) this.#reports ??= new (await import('./reports.ts')).Reports(this.agent, this.#machine)
    } catch (error) {
      failure = error
    }
    this.#finder.run((scan) => {
      if (failure) scan.report('adapter-failed', this.agent.id, errorCode(failure))
      this.#find(scan, conditions)
    })

    const waiting = new Set<string>()
    const decided = [...this.#families.values()].flatMap((family) => {
      const own = skipped?.has(family) ? undefined : this.#observe(family, conditions)
      if (!own) for (const id of family.ids) waiting.add(id)
      return own ?? []
    })
    const ids = this.rows.ids().filter((id) => !waiting.has(id))
    if (!this.#finder.expectsAnswer) this.rows.update(decided, ids, this.#machine.now(), conditions.settings)

    const pids = this.#knownPids.union(holderPids(decided.map(({ seen }) => seen)))
    const children = (pid: number): readonly Process[] => childrenOf(this.#machine.table, pid)
    this.pids = [...pids]
    // An agent's commands are its children, or those of its shell.
    this.#watchProcesses(() => this.pids.flatMap(children).flatMap((child) => [child, ...children(child.pid)]))
    // A holder need not match the agent, as with the process of a script that reports.
    const others = [...pids.difference(this.#knownPids)]
    this.#watchProcesses(() => others.map((pid) => this.#machine.table.get(pid)))
  }

  #traceFolders(): string[] {
    return this.roots.filter(isInUse).flatMap(({ path }) => this.agent.traces?.map((name) => join(path, name)) ?? [])
  }

  #needsAdapter({ hasReports }: Conditions): boolean {
    if (!this.agent.traces || hasReports) return this.roots.some(isInUse)
    return this.roots.some(({ processes }) => processes.length > 0) || this.#traceFolders().some(hasEntries)
  }

  /** For a list that is picked from all processes, and so stands while they do. */
  #watchProcesses<Item>(pick: () => readonly Item[]): readonly Item[] {
    const { table } = this.#machine
    let all = table.all()
    const picked = pick()
    this.#processChecks.push(() => all !== (all = table.all()) && !isSameList(pick(), picked))
    return picked
  }

  #find(job: JobScan, { settings, hasReports }: Conditions): void {
    const roots = this.roots.filter(isInUse)
    // An entry that comes runs this job again.
    if (!this.#adapter) for (const folder of this.#traceFolders()) job.files.list(folder)
    const reports = this.#redated((hasReports && this.#reports?.readAll(job.files)) || [])
    const { table } = this.#machine
    const openFiles: Scan['openFiles'] = ({ pid }, only) => {
      const files = table.openFiles(pid, only)
      this.#processChecks.push(() => !isSameList(table.openFiles(pid, only), files))
      return files
    }
    const members = roots.flatMap((root) => {
      const scope = this.#rootScopes.of(root.path, () => new Scope())
      const scan = { ...this.#scanOf(job, root, scope, settings, reports), openFiles }
      // A first run makes its folder within moments.
      if (!root.exists && root.processes.some(({ startedAt }) => job.now - startedAt > STARTS_WITHIN_MS))
        job.report('missing-folder', root.path)
      try {
        scope.sessions = this.#adapter?.find(scan) ?? []
        return scope.sessions.map((session) => ({ session, root }))
      } catch (error) {
        job.report('adapter-failed', root.path, errorCode(error))
        return scope.sessions.map((session) => ({ session: whileItRuns(session), root }))
      }
    })
    this.#knownPids = new Set(roots.flatMap((root) => root.processes.map(({ pid }) => pid)))
    this.#rootScopes.keepOnly(roots.map(({ path }) => path))
    this.#sessionScopes.keepOnly(members.map(scopeKey))
    this.#regroup(nest(table, members), reports)
  }

  /** Sorts sessions and reports into families. A family that was there before keeps its job, and so its readers. */
  #regroup(members: readonly Member[], reports: readonly Reported[]): void {
    const sessions = members.map(({ session: { id }, parentId }) => ({ id, parentId }))
    const { familyOf, alone } = findFamilies(sessions, reports, this.#knownPids)
    const membersOf = Map.groupBy(members, ({ session }) => familyOf(session.id))
    const reportsOf = Map.groupBy(reports, ({ id }) => familyOf(id))
    const before = new Map(this.#families)
    this.#families.clear()
    this.#unsettled.clear()
    for (const id of new Set([...membersOf.keys(), ...alone.map(({ id: own }) => familyOf(own))])) {
      const family = before.get(id) ?? this.#newFamily()
      family.members = membersOf.get(id) ?? []
      family.reportPaths = reportsOf.get(id)?.map(({ path }) => path) ?? []
      this.#families.set(id, family)
    }
    for (const [id, family] of before) {
      if (this.#families.has(id)) continue
      family.job.close()
      family.members = []
      this.#unsettled.delete(family)
    }
  }

  #newFamily(): Family {
    const job = new Job(this.#cache, true, () => this.#unsettled.add(family), this.#wake)
    const family: Family = { job, members: [], reportPaths: [], terminals: new Terminals(this.#machine), ids: [] }
    return family
  }

  /** Nothing while an answer is on its way, since what was seen without it could be undone a moment later. */
  #observe(family: Family, { settings, sleeps }: Conditions): Decided[] | undefined {
    const { job, members, reportPaths, terminals } = family
    let decided: Decided[] = []
    job.run((scan) => {
      const stored = reportPaths.flatMap((path) => this.#reports?.read(scan.files, path) ?? [])
      const reports = this.#redated(stored)
      const found = members.flatMap((member) => this.#observeMember(scan, member, settings, reports))
      const observations = joinReports(found, reports, this.#knownPids).map((seen) =>
        withGit(seen, scan.files, this.#machine.home),
      )
      decided = terminals
        .decideAll(scan, observations, this.#adapter?.terminal ?? {}, sleeps)
        .map((each) => withPlan(each, scan.files))
      for (const { seen, verdict } of decided) {
        if (verdict.recheckAt) scan.lookAgainIn(verdict.recheckAt - scan.now)
        if (verdict.awaitsCommand) scan.lookAgainIn(COMMAND_POLL_MS)
        if (seen.holder.kind === 'unowned' && verdict.state === 'working') scan.lookAgainIn(UNOWNED_POLL_MS)
      }
    })
    job.setSteady(this.#adapter?.statusTellsFirst === true && decided.length > 0 && decided.every(worksByStatus))
    family.isIdle = decided.length > 0 && decided.every((each) => isIdle(each, this.#knownPids))
    if (job.dueAt < Infinity || job.findings.length > 0) this.#unsettled.add(family)
    else this.#unsettled.delete(family)
    if (job.expectsAnswer || this.#finder.expectsAnswer) return undefined
    family.ids = decided.map(({ seen }) => seen.id)
    return decided
  }

  #observeMember(job: JobScan, member: Member, settings: Settings, reports: readonly Reported[]): Observation[] {
    const scope = this.#sessionScopes.of(scopeKey(member), () => new Scope())
    const scan = this.#scanOf(job, member.root, scope, settings, reports)
    const {
      session: { id, observe, headless },
      parentId,
    } = member
    try {
      scope.observations = observe(scan).map((found) => {
        const seen = headless === undefined ? found : { ...found, details: { ...found.details, headless } }
        const nested = parentId && seen.id === id ? { ...seen, parentId } : seen
        return this.#setBackMs ? redateObservation(nested, scan.redate) : nested
      })
    } catch (error) {
      scan.report('adapter-failed', member.root.path, errorCode(error))
      scope.observations = stillRunning(scan, scope.observations)
    }
    return scope.observations
  }

  #redated(reports: readonly Reported[]): Reported[] {
    const redate = redater(this.#machine.now, this.#setBackMs)
    return this.#setBackMs ? redateReports(reports, redate) : reports.toSorted((a, b) => a.at - b.at)
  }

  #scanOf(job: JobScan, root: Root, { state }: Scope, settings: Settings, reports: readonly Reported[]): Scan {
    const machine = this.#machine
    const { home, table, connect, now: clock } = machine
    return {
      ...job,
      clock,
      redate: redater(clock, this.#setBackMs),
      home,
      root: root.path,
      processes: root.processes,
      settings,
      reports,
      state,
      table,
      connect,
      offer: this.#conditions?.offer,
      openFiles: ({ pid }, only) => table.openFiles(pid, only),
      ownProcess: (pid) =>
        [table.get(pid)].find((process) => process && isWatched(this.agent, process, machine, settings)),
    }
  }
}

const isInUse = ({ exists, processes }: Root): boolean => exists || processes.length > 0
const worksByStatus = ({ verdict }: Decided): boolean => verdict.state === 'working' && verdict.evidence === 'status'
const isIdle = ({ seen: { holder }, verdict }: Decided, pids: ReadonlySet<number>): boolean =>
  verdict.state === 'ready' &&
  holder.kind === 'process' &&
  (holder.readyForMs === undefined || verdict.agedOut === true) &&
  pids.has(holder.pid)
const hasEntries = (folder: string): boolean =>
  unlessThrown(() => readdirSync(folder).some((name) => !name.startsWith('.'))) ?? false
const scopeKey = ({ root, session }: Member): string => `${root.path} ${session.id}`

/** A session that another's command started works for that session. */
function nest(table: ProcessTable, members: readonly Member[]): Member[] {
  const ids = new Set(members.map(({ session }) => session.id))
  const byPid = new Map(members.toReversed().map(({ session }) => [session.process?.pid, session.id]))
  return members.map((member) => {
    const { id, process, standsAlone, startedBy } = member.session
    const above = process && !standsAlone ? ancestorsOf(table, process).map(({ pid }) => byPid.get(pid)) : []
    return {
      ...member,
      parentId: [startedBy, ...above].find((each) => each !== undefined && each !== id && ids.has(each)),
    }
  })
}

const stillRunning = ({ table }: Scan, observations: readonly Observation[]): Observation[] =>
  observations.filter(({ holder }) => holder.kind === 'process' && table.isRunning(holder.pid))

/** For a session from the last run of `find`, when this run has failed. */
const whileItRuns = (session: LiveSession): LiveSession => ({
  ...session,
  observe: (scan) => stillRunning(scan, session.observe(scan)),
})

/** An agent notes the branch only now and then, if at all. */
function withGit(seen: Observation, files: Files, home: string): Observation {
  const { details } = seen
  return details.cwd && isAbsolute(details.cwd)
    ? { ...seen, details: mergeDetails(details, gitDetails(files, details.cwd, home)) }
    : seen
}

/** Some agents keep the plan that they present in a file, and their records only name it. */
function withPlan(decided: Decided, files: Files): Decided {
  const { verdict } = decided
  const { tool } = verdict
  const path = tool?.asks?.kind === 'plan' && !tool.asks.text && tool.asks.files?.find((each) => each.endsWith('.md'))
  const asks =
    path && isAbsolute(path) && files.document(path, (text) => bounded({ kind: 'plan', text, files: [path] }))
  return tool && asks ? { ...decided, verdict: { ...verdict, tool: { ...tool, asks } } } : decided
}
