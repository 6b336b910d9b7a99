// Finds the logs that may be live among many that are not, and opens no other.
import { join } from 'node:path'
import { type Process, processKey } from '../os/processes.ts'
import { modifiedAt } from '../sources/modified-at.ts'
import type { Scan } from './agent.ts'

/** A file this young may be written again with the same time stamp. */
const SETTLED_MS = 1000
/** So many of the latest older logs are watched, since one of them is what a resume usually takes up. */
const LIKELY_RESUMED = 3

/** A new session's folder comes before its log. */
const timeOfLog =
  (log: string) =>
  (path: string): number =>
    (log ? modifiedAt(join(path, log)) : undefined) ?? modifiedAt(path) ?? 0

/** The sessions that were written since the first of these processes began. Where each is a folder, `log` lies in it. */
export function writtenSince(scan: Scan, paths: readonly string[], processes: readonly Process[], log = ''): string[] {
  const { files } = scan
  const since = Math.min(...processes.map(({ startedAt }) => startedAt))
  const dated = files.dated(processes.map(processKey).join(), paths, timeOfLog(log))
  for (const { item } of dated.slice(0, processes.length + LIKELY_RESUMED))
    files.track('watch', join(item, log), () => () => true)
  return dated.filter(({ at }) => at >= since).map(({ item }) => item)
}

/** Calls `summarize` only while a log changes, so that the reader behind it is let go when the log falls silent. */
export function summaryOf<Summary>(scan: Scan, path: string, summarize: () => Summary): Summary {
  const last = scan.memory.keep(`summary ${path}`, (): { settled?: { at: number; summary: Summary } } => ({}))
  const at = scan.files.modifiedAt(path)
  if (last.settled && last.settled.at === at) return last.settled.summary
  const summary = summarize()
  const isSettled = at !== undefined && scan.now - at > SETTLED_MS && !scan.files.hasFailed(path)
  last.settled = isSettled ? { at, summary } : undefined
  return summary
}

export interface Workplace {
  cwd: string
  /** Where the sessions of `cwd` are kept. */
  folder: string
  processes: [Process, ...Process[]]
}

/** Groups the processes that could be writing the same sessions. */
export function byFolder(
  scan: Scan,
  processes: readonly Process[],
  folderOf: (scan: Scan, process: Process, cwd: string) => string,
): Workplace[] {
  const places = new Map<string, Workplace>()
  for (const process of processes) {
    const cwd = scan.table.cwd(process.pid)
    if (cwd === undefined) continue
    const folder = folderOf(scan, process, cwd)
    const place = places.get(`${folder} ${cwd}`)
    if (place) place.processes.push(process)
    else places.set(`${folder} ${cwd}`, { cwd, folder, processes: [process] })
  }
  return [...places.values()]
}
