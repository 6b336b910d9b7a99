// Which project a session belongs to, and how sessions that would read the same are told apart.
import type { Row } from './snapshot.ts'
import { folded, isWithin, namesInPath, oneLine } from './text.ts'

/** A live row, or a past session. */
export type Placed = Pick<Row, 'cwd' | 'repository' | 'project' | 'worktree'>

export const folderName = (path: string | undefined): string | undefined => path && (namesInPath(path).at(-1) ?? path)

/** The name of the main repository, or outside of any that of the folder. */
export const projectOf = ({ repository, cwd }: Placed): string | undefined =>
  folderName(repository)?.replace(/(?<=.)\.git$/, '') ?? folderName(cwd)

const homeOf = ({ repository, cwd }: Placed): string | undefined => repository ?? cwd

/** The project's name, with the given number of parent folders before it. */
function withParents(placed: Placed, count: number): string {
  const parents = namesInPath(homeOf(placed) ?? '').slice(-1 - count, -1)
  return [...parents, placed.project].join('/')
}

/** `wanted` is a project's name, with or without its parents, or a path, with all below it. */
export function isInProject(placed: Placed, wanted: string): boolean {
  const { cwd, repository, project } = placed
  if (project && folded(withParents(placed, wanted.split('/').length - 1)) === folded(wanted)) return true
  return [cwd, repository].some((path) => path !== undefined && isWithin(path, wanted))
}

/** Names each project, with as many parent folders as it takes where two have one name. */
export function projectNames(all: readonly Placed[]): (placed: Placed) => string | undefined {
  const byHome = new Map(all.filter(homeOf).map((placed) => [homeOf(placed), placed]))
  const names = new Map<string | undefined, string | undefined>()
  for (const namesakes of Map.groupBy(byHome.values(), ({ project }) => project).values()) {
    if (namesakes.length === 1) continue
    const deepest = Math.max(...namesakes.map((placed) => namesInPath(homeOf(placed) ?? '').length))
    const differAt = (count: number): boolean =>
      new Set(namesakes.map((placed) => withParents(placed, count))).size === namesakes.length
    let count = 1
    while (count < deepest && !differAt(count)) count++
    for (const placed of namesakes) names.set(homeOf(placed), oneLine(withParents(placed, count)))
  }
  return (placed) => names.get(homeOf(placed)) ?? placed.project
}

export const withWorktree = (project: string | undefined, { worktree }: Placed): string | undefined =>
  project && worktree ? `${project} [${worktree}]` : project

/** What may tell two sessions apart, the most telling first. Some ids begin with a time, and so differ only at their end. */
const DIFFERENCES: readonly ((row: Row) => string | undefined)[] = [
  ({ branch }) => branch,
  ({ worktree }) => worktree,
  ({ app }) => app,
  ({ cwd }) => oneLine(folderName(cwd)),
  ({ model }) => model,
  ({ id }) => oneLine(id.slice(0, 8)),
  ({ id }) => oneLine(`…${id.slice(-6)}`),
]

/**
 * Says where each session is, as in "shop [tax]". Where two would still read the same, it adds what differs.
 * `restOf` is all else that the view shows to name a session, and `shorten` how it cuts a name.
 */
export function placeNames(
  rows: readonly Row[],
  restOf: (row: Row) => unknown,
  shorten = (name?: string): string | undefined => name,
): (row: Row) => string | undefined {
  const projectName = projectNames(rows)
  const placeOf = (row: Row): string | undefined => shorten(withWorktree(projectName(row), row))
  const readingOf = (row: Row): string => JSON.stringify([placeOf(row), row.host, row.parentId, restOf(row)])
  const readings = new Map(rows.map((row) => [row, readingOf(row)]))
  const alike = Map.groupBy(rows, (row) => readings.get(row))
  /** For each group that reads the same, its rows by each difference that has been tried. */
  const splits = new Map<Row[], Map<string | undefined, Row[]>[]>()
  const isAlone = (row: Row, among: readonly Row[] = []): boolean => among.every(({ id }) => id === row.id)
  function differenceOf(row: Row, twins: Row[]): string | undefined {
    const split = splits.get(twins) ?? []
    splits.set(twins, split)
    for (const [index, of] of DIFFERENCES.entries()) {
      const own = shorten(of(row))
      if (own && isAlone(row, (split[index] ??= Map.groupBy(twins, (twin) => shorten(of(twin)))).get(own))) return own
    }
    return oneLine(row.id)
  }
  return (row) => {
    const twins = alike.get(readings.get(row) ?? readingOf(row))
    if (!twins || isAlone(row, twins)) return placeOf(row)
    return [placeOf(row), differenceOf(row, twins)].filter(Boolean).join(', ')
  }
}

/** One line of a view: a session, or with `runs` all the headless ones for which the first stands. */
export interface Folded<Item> {
  first: Item
  runs?: Item[]
}

/** Folds a project's runs into the place of the first of them. */
export function foldRuns<Item extends Placed & { host?: string }>(
  items: readonly Item[],
  isRun: (item: Item) => boolean,
): Folded<Item>[] {
  const keyOf = (item: Item): string => JSON.stringify([item.host, homeOf(item) ?? item.project])
  const byProject = Map.groupBy(items.filter(isRun), keyOf)
  return items.flatMap((first) => {
    const runs = isRun(first) ? byProject.get(keyOf(first)) : undefined
    if (!runs || runs.length === 1) return { first }
    return runs[0] === first ? { first, runs } : []
  })
}
