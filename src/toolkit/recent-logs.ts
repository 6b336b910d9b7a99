// Finds the logs that may be live among many that are not, and opens no other.
import { basename, dirname, join } from 'node:path'
import { isSamePath } from '../os/paths.ts'
import type { Process } from '../os/processes.ts'
import { type Candidate, fitByFolder, reporters, type Runner } from './binder.ts'
import { FORK_LIVES_MS, outerAgent, writesOf } from './processes.ts'
import type { Scan } from './scan.ts'
import { modifiedAt } from './sources/files.ts'
import { defineState } from './state.ts'

/** How many of the latest older logs are watched. A resume usually takes up one of them. */
const LIKELY_RESUMED = 3
const SEARCH_EVERY_MS = 2000

/** For an agent that keeps the sessions of each working folder together. */
export interface LogLayout {
  folderOf(scan: Scan, process: Process, cwd: string): string
  /** Nothing for an entry of that folder which is no session. */
  idOf(name: string): string | undefined
  /** Where each session is a folder, the path of the log within it. */
  logIn?(process: Process): string
  /** What the binder needs of a log. It is asked again only while the log changes. */
  summarize(scan: Scan, path: string, process: Process): Omit<Candidate, 'id'> | undefined
}

export interface LoggedSession extends Candidate {
  path: string
}

/** A terminal for the binder. One that runs under another of its kind is a headless run or a fork. */
export const terminalOf = (scan: Scan, process: Process): Runner => ({
  process,
  folder: scan.table.cwd(process.pid),
  isSingle: outerAgent(scan, process) !== undefined,
})

/** A headless run makes its own session straight after its start, and a fork is gone before it could. */
export function fitTerminal(runner: Runner, session: Candidate): number | undefined {
  const isItsOwn = session.openedAt > runner.process.startedAt + FORK_LIVES_MS
  return runner.isHost || (runner.isSingle && !isItsOwn) ? undefined : fitByFolder(runner, session)
}

export const pathOf = ({ path }: { path: string }): string => path

/** The sessions in the runners' folders that were written since those began, and those that hooks or arguments name. */
export function recentLogs(scan: Scan, runners: readonly Runner[], layout: LogLayout): LoggedSession[] {
  const { files } = scan
  const named = new Set([...reporters(scan).keys(), ...runners.map(({ resumes }) => resumes)])
  const places = runners.flatMap(({ process, folder: cwd }) =>
    cwd === undefined ? [] : { process, cwd, folder: layout.folderOf(scan, process, cwd) },
  )
  return [...Map.groupBy(places, ({ folder, cwd }) => `${folder} ${cwd}`)].flatMap(([key, neighbours]) => {
    const [{ process, cwd, folder }] = neighbours as [(typeof places)[0]]
    const since = Math.min(...neighbours.map((each) => each.process.startedAt))
    const logOf = (path: string): string => join(path, layout.logIn?.(process) ?? '')
    // A new session's folder comes before its log.
    const timeOf = ({ path }: { path: string }): number => modifiedAt(logOf(path)) ?? modifiedAt(path) ?? 0
    const all = entriesOf(scan, folder, (name) => {
      const id = layout.idOf(name)
      return id ? { id, path: join(folder, name) } : undefined
    })
    const signs = layout.logIn?.(process) ? { writes: writesOf(scan) } : { logs: { folder, pathOf } }
    return files.dated(key, all, timeOf, { since, ...signs }).flatMap(({ item, at }, index) => {
      if (index < neighbours.length + LIKELY_RESUMED) files.track('watch', logOf(item.path), () => () => true)
      if (at < since && !named.has(item.id)) return []
      const summary = files.summary(logOf(item.path), () => layout.summarize(scan, item.path, process))
      if (!summary) return named.has(item.id) ? { ...item, folder: cwd, openedAt: 0, writtenAt: 0 } : []
      // A folder's name is lossy, so it may be shared with another project.
      return named.has(item.id) || isSamePath(summary.folder ?? cwd, cwd) ? { ...item, ...summary, folder: cwd } : []
    })
  })
}

interface Entries<Entry> {
  names?: readonly string[]
  byName: Map<string, Entry | undefined>
  entries: Entry[]
}

/** A lasting object for each name in a folder that `create` accepts. While the folder is unchanged, this costs nothing. */
export function entriesOf<Entry>(scan: Scan, folder: string, create: (name: string) => Entry | undefined): Entry[] {
  const names = scan.files.list(folder)
  const known = scan.files.shared(`entries ${folder}`, (): Entries<Entry> => ({ byName: new Map(), entries: [] }))
  if (known.names !== names) {
    known.byName = new Map(names.map((name) => [name, known.byName.get(name) ?? create(name)]))
    known.entries = [...known.byName.values()].filter((entry) => entry !== undefined)
    known.names = names
  }
  return known.entries
}

const searches = defineState((): { path?: string; at: number } => ({ at: 0 }))

/**
 * The path of a session's log, which is searched for in the neighbouring folders if it is not in the usual one: a
 * session that was resumed elsewhere writes on where it began. A search after `writtenAt` is the last.
 */
export function locateLog(scan: Scan, usual: string, writtenAt: number): string {
  const search = searches(scan)
  const path = search.path ?? usual
  const mayHaveAppeared = (): boolean => writtenAt + SEARCH_EVERY_MS >= search.at
  if (scan.files.hasLog(path) || !mayHaveAppeared()) return path
  if (Math.abs(scan.now - search.at) >= SEARCH_EVERY_MS) {
    const parent = dirname(dirname(usual))
    const paths = scan.files.list(parent).map((name) => join(parent, name, basename(usual)))
    Object.assign(search, { at: scan.now, path: paths.find((each) => modifiedAt(each) !== undefined) })
  }
  if (mayHaveAppeared() && !search.path) scan.lookAgainIn(SEARCH_EVERY_MS)
  return search.path ?? usual
}

/** A workflow's sub-agents lie this deep: subagents/workflows/<run>/. */
const SUBAGENT_LEVELS = 3

/** The paths of the `agent-*.jsonl` in a folder and below it. */
export function subagentLogs(scan: Scan, folder: string, levels = SUBAGENT_LEVELS): string[] {
  return scan.files.list(folder).flatMap((name) => {
    if (/^agent-.+\.jsonl$/.test(name)) return join(folder, name)
    return levels > 1 && !name.includes('.') ? subagentLogs(scan, join(folder, name), levels - 1) : []
  })
}
