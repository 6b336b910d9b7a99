// Hooks tell for certain which process holds which session, where files leave that to a guess.
import type { Process } from '../os/processes.ts'
import type { Reported } from '../session/join-reports.ts'
import type { Scan } from './agent.ts'

const pidOf = ({ holder }: Reported): number | undefined => (holder.kind === 'process' ? holder.pid : undefined)

/** The top-level sessions that a process has reported and not let go of, the latest last. */
export const reportedBy = ({ reports }: Scan, { pid }: Process): Reported[] =>
  reports.filter((report) => pidOf(report) === pid && !report.closed && !report.parentId)

/** The pid of the running process that last reported a session. */
export function reporterOf({ reports }: Scan, id: string): number | undefined {
  const report = reports.find((each) => each.id === id)
  return report && pidOf(report)
}

/**
 * The path of each process's session: by its reports, else by `guess`, which is given the processes and paths that are
 * left. A reported session may have no path yet.
 */
export function bindReportedFirst(
  scan: Scan,
  processes: readonly Process[],
  paths: readonly string[],
  isPathOf: (path: string, id: string) => boolean,
  guess: (processes: Process[], paths: string[]) => Iterable<[Process, { path: string }]>,
): [Process, string][] {
  const told = processes.flatMap((process) =>
    reportedBy(scan, process)
      .slice(-1)
      .map(({ id }) => ({ process, id })),
  )
  const others = processes.filter((process) => !told.some((each) => each.process === process))
  const held = scan.reports.filter(pidOf)
  const isFree = (path: string): boolean => !held.some(({ id }) => isPathOf(path, id))
  const found = [
    ...told.map(({ process, id }) => [process, paths.find((path) => isPathOf(path, id))] as const),
    ...(others.length > 0 ? [...guess(others, paths.filter(isFree))] : []).map(
      ([process, { path }]) => [process, path] as const,
    ),
  ]
  return found.flatMap(([process, path]): [Process, string][] => (path ? [[process, path]] : []))
}
