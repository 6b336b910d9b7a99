// Brings the index up to date, reading only the sources that have changed. A source's stamp and its sessions are saved
// together, so a crash costs only a rereading.
import type { Database } from 'bun:sqlite'
import { type Stats, statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { AGENTS } from '../agents/index.ts'
import type { Problem } from '../core/snapshot.ts'
import { errorCode, Tally } from '../core/tally.ts'
import { oneLine } from '../core/text.ts'
import { count, object, parseObject, time } from '../core/values.ts'
import { attempt, isGone, Survey } from '../toolkit/history/folders.ts'
import type { History, HistoryRoot, Memo, Places, Source, Summary } from '../toolkit/history/history.ts'
import { checkoutOf } from '../toolkit/sources/git.ts'
import { describeFailure } from '../toolkit/sources/sqlite.ts'
import type { SourceStatus } from './entry.ts'
import type { Roots } from './roots.ts'
import { stampOf, wasSilentBefore } from './stamps.ts'
import { addStretches } from './stretches.ts'

type Problems = SourceStatus['problems']

interface RootKey {
  agent: string
  root: string
}

interface SourceResult {
  path: string
  version: number
  stamp: string
  memo: Memo
  problems: Problems
  /** Absent if the source could not be read. */
  sessions?: (Summary & { updatedAt: number; fileCreatedAt: number })[]
  isNew: boolean
  /** A side file could not be read, so the values that came from it are kept, and no session counts as deleted. */
  isPartial?: boolean
  /** It holds one session, and was last read by other rules, which may have given that another id. */
  replacesOthers?: boolean
}

/** A session that was moved to another file takes its title along. */
const STORED_TITLE = `select title from sessions where agent = $agent and id = $id and coalesce(cwd = $cwd, true)
  order by source = $path desc, updated_at desc limit 1`
const UPSERT = `insert into sessions values ($agent, $id, $root, $path, $title, $cwd, $branch,
    $model, coalesce($createdAt, $fileCreatedAt), $updatedAt, $linesAdded, $linesRemoved, $filesChanged, $parentId,
    coalesce($archived, 0), 0)
  on conflict do update set title = coalesce(iif($isPartial, title, null), excluded.title),
    cwd = coalesce(iif($isPartial, cwd, null), $cwd, cwd), branch = $branch, model = coalesce($model, model),
    created_at = min($updatedAt, iif($isPartial, created_at, coalesce($createdAt, created_at))), updated_at = $updatedAt,
    lines_added = coalesce($linesAdded, lines_added), lines_removed = coalesce($linesRemoved, lines_removed),
    files_changed = coalesce($filesChanged, files_changed), parent_id = coalesce($parentId, parent_id),
    archived = iif($isPartial, archived, coalesce($archived, archived)), missing = 0`
const MARK_MISSING = `update sessions set missing = 1 where agent = ? and root = ? and source = ? and not missing
  and id not in (select value from json_each(?))`

const DROP_OTHERS = 'delete from sessions where agent = ? and root = ? and source = ? and id != ?'
const ADD_RUN = 'insert or ignore into headless_runs values (?, ?)'
const REMOVE_RUN = 'delete from headless_runs where agent = ? and id = ?'
const NEW_FOLDERS = 'select cwd from sessions where cwd is not null except select cwd from folders'

const problemsIn = (...tallies: Tally[]): Problems =>
  tallies.flatMap((tally) => tally.findings()).map((each) => ({ problem: each.problem, count: each.count }))

const listOrNull = (list: readonly unknown[]): string | null => (list.length > 0 ? JSON.stringify(list) : null)

function saveResult(db: Database, { agent, root }: RootKey, result: SourceResult): void {
  const { path, version, stamp, memo, problems, sessions, isPartial = false } = result
  const source = [agent, root, path, version, stamp, JSON.stringify(memo), listOrNull(problems)]
  db.query('insert or replace into sources values (?, ?, ?, ?, ?, ?, ?)').run(...source)
  if (!sessions) return
  if (result.replacesOthers && sessions[0]) db.query(DROP_OTHERS).run(agent, root, path, sessions[0].id)
  for (const session of sessions) {
    const texts = {
      title: session.title === '' ? '' : oneLine(session.title),
      cwd: session.cwd?.includes('\0') ? undefined : session.cwd,
      branch: oneLine(session.branch),
      model: oneLine(session.model),
    }
    const { id, parentId, archived, createdAt, fileCreatedAt, updatedAt, linesAdded, linesRemoved, filesChanged } =
      session
    const numbers = { createdAt, fileCreatedAt, updatedAt, linesAdded, linesRemoved, filesChanged, archived, isPartial }
    // Bun binds undefined as null.
    const row = { agent, root, path, id, parentId, ...texts, ...numbers } as Record<string, string | number | boolean>
    if (texts.title === undefined) row.title = db.query(STORED_TITLE).values(row).flat()[0] as string
    db.query(UPSERT).run(row)
    addStretches(db, agent, id, [...(session.stretches ?? []), updatedAt])
    if (session.headless !== undefined) db.query(session.headless ? ADD_RUN : REMOVE_RUN).run(agent, id)
  }
  if (isPartial || result.isNew) return
  db.query(MARK_MISSING).run(agent, root, path, JSON.stringify(sessions.map(({ id }) => id)))
}

function saveResults(db: Database, key: RootKey, results: readonly SourceResult[]): void {
  if (results.length > 0) db.transaction(() => results.forEach((each) => saveResult(db, key, each))).immediate()
}

/** Notes the repository of each folder that is new, or `active` in this scan. That of a removed worktree is kept. */
function saveFolders(db: Database, active: ReadonlySet<string>, home: string): void {
  const folders = new Set([...active].filter((cwd) => !isGone(cwd)))
  for (const [cwd] of db.query(NEW_FOLDERS).values()) folders.add(String(cwd))
  const rows = [...folders].map((cwd) => ({ cwd, ...(isAbsolute(cwd) && checkoutOf(cwd, home)) }))
  const save = db.query('insert or replace into folders values (?, ?, ?)')
  if (rows.length > 0)
    db.transaction(() =>
      rows.forEach((row) => save.run(row.cwd, row.repository ?? null, row.worktree ?? null)),
    ).immediate()
}

/** Ends the scan of a root. The sessions of the sources that have `gone` stay, marked as missing. */
function saveRoot(db: Database, { agent, root }: RootKey, isThere: boolean, gone: string[], problems: Problems): void {
  db.transaction(() => {
    for (const path of gone) {
      db.query(MARK_MISSING).run(agent, root, path, '[]')
      db.query('delete from sources where agent = ? and root = ? and path = ?').run(agent, root, path)
    }
    const row = [agent, root, Number(isThere), listOrNull(problems), Date.now()]
    db.query('insert or replace into roots values (?, ?, ?, ?, ?)').run(...row)
  }).immediate()
}

export type OnProgress = (agent: string, done: number, total: number) => void

/** Small enough that another process never waits long for the index. */
const SOURCES_PER_COMMIT = 1000

function statOf(path: string, tally: Tally): Stats | undefined {
  const stats = attempt(tally, () => statSync(path, { throwIfNoEntry: false }))
  return stats?.isFile() ? stats : undefined
}

function lastMemo(db: Database, { agent, root }: RootKey, path: string, version: number): Memo {
  const sql = 'select memo from sources where agent = ? and root = ? and path = ? and version = ?'
  const [memo] = db.query(sql).values(agent, root, path, version).flat()
  return { ...parseObject(memo) }
}

/** A file that is being written anew is shorter than it was, and holds no later time than it did. */
function isHalfRewritten({ updatedAt }: Summary, { size }: Stats, memo: Memo): boolean {
  const fullest = object(memo.fullest)
  if (size < (count(fullest.size) ?? 0) && (updatedAt ?? 0) <= (count(fullest.updatedAt) ?? 0)) return true
  if (updatedAt) memo.fullest = { size, updatedAt }
  return false
}

function read(
  source: Source,
  stats: Stats,
  memo: Memo,
  isHurried: boolean,
): Pick<SourceResult, 'memo' | 'problems' | 'sessions'> & { holdsOne?: boolean } {
  const tally = new Tally(source.path)
  try {
    const found = source.read(memo, tally, isHurried)
    const all = Array.isArray(found) ? found : found && !isHalfRewritten(found, stats, memo) ? [found] : undefined
    const sessions = all?.map((each) => {
      const updatedAt = Math.round(time(each.updatedAt) || stats.mtimeMs)
      const notLater = (at?: number): number | undefined => (at ? Math.min(updatedAt, Math.round(at)) : undefined)
      const fileCreatedAt = notLater(stats.birthtimeMs) ?? updatedAt
      return { ...each, updatedAt, createdAt: notLater(time(each.createdAt)), fileCreatedAt }
    })
    return { memo, sessions, holdsOne: !Array.isArray(found), problems: problemsIn(tally) }
  } catch (error) {
    return { memo: { fullest: memo.fullest }, problems: [{ problem: describeFailure(error).problem, count: 1 }] }
  }
}

/** These can end with no change to the file, so the source is read again at the next scan. */
const TEMPORARY: readonly Problem[] = ['unreadable-files', 'database-locked', 'database-altered']

export interface ScanOptions {
  onProgress?: OnProgress
  /** The user is waiting, so new logs past an allowance are read in a hurry. Later scans make up for that. */
  isAwaited?: boolean
  /** It does not make up for an earlier hurry, as before a search, which has much to read itself. */
  leavesHurried?: boolean
  /** A source that was last written before this time is taken to be unchanged. */
  skipsBefore?: number
}

/** The allowance of each root, in a scan that the user waits for. */
export const UNHURRIED_BYTES = 16 * 2 ** 20
/** Ends the stamp of a source whose reading has left something out. */
const HURRIED = ' hurried'

function scanRoot(
  db: Database,
  agent: string,
  history: History | undefined,
  look: HistoryRoot & { tally: Survey },
  { onProgress, isAwaited, leavesHurried = false, skipsBefore }: ScanOptions,
): void {
  const { root, tally } = look
  const key = { agent, root }
  const version = history?.version ?? 0
  const stored = db.query("select path, version || ' ' || stamp from sources where agent = ? and root = ?")
  const unseen = new Map(stored.values(agent, root) as [string, string][])
  let sources: Source[] = []
  try {
    sources = history?.sources(look) ?? []
  } catch (error) {
    tally.add('adapter-failed', errorCode(error))
  }
  const lacksSideFile = tally.findings().length > 0
  const results: SourceResult[] = []
  const active = new Set<string>()
  let allowance = isAwaited ? UNHURRIED_BYTES : Infinity
  for (const [done, source] of sources.entries()) {
    const { path, companions, dependsOn } = source
    const last = unseen.get(path)
    if (wasSilentBefore(source, last, skipsBefore) && unseen.delete(path)) continue
    const stats = statOf(path, tally)
    const others = companions?.map((each) => statOf(each, tally))
    if (!stats) continue
    const stamp = `${stampOf(stats)} ${others?.map(stampOf).join() ?? ''} ${JSON.stringify(dependsOn) ?? ''}`
    unseen.delete(path)
    const [isNew, wasHurried] = [last === undefined, last?.endsWith(HURRIED) === true]
    // Making up for a hurry may overdraw the allowance, or a log that is larger would never have its turn.
    const isHurried = isNew ? stats.size > allowance : wasHurried && (leavesHurried || allowance <= 0)
    if (last === `${version} ${stamp}${isHurried ? HURRIED : ''}`) continue
    if ((isNew || wasHurried) && !isHurried) allowance -= stats.size
    const result = read(source, stats, isNew ? {} : lastMemo(db, key, path, version), isHurried)
    const isPartial =
      result.problems.some(({ problem }) => TEMPORARY.includes(problem)) ||
      (lacksSideFile && 'dependsOn' in source && dependsOn === undefined)
    for (const { cwd } of result.sessions ?? []) if (cwd && !cwd.includes('\0')) active.add(cwd)
    const replacesOthers = result.holdsOne && last?.startsWith(`${version} `) === false
    const newStamp = (isPartial ? '' : stamp) + (result.memo.isUnfinished ? HURRIED : '')
    results.push({ ...result, path, version, isNew, isPartial, replacesOthers, stamp: newStamp })
    if (results.length === SOURCES_PER_COMMIT) saveResults(db, key, results.splice(0))
    onProgress?.(agent, done + 1, sources.length)
  }
  saveResults(db, key, results)
  if (active.size > 0) saveFolders(db, active, look.home)
  // A source is not gone just because its folder cannot be read, or was named by a variable that is not set now.
  saveRoot(db, key, history !== undefined, [...unseen.keys()].filter(isGone), problemsIn(tally, tally.ofFolders))
}

export interface ScannedRoot extends RootKey {
  folders: string[]
}

/**
 * Scans the agents that `roots` names, and says which folders it listed. A root that once held sessions is remembered,
 * though no process names it now.
 */
export async function scan(
  db: Database,
  places: Places,
  roots: Roots,
  options: ScanOptions = {},
): Promise<ScannedRoot[]> {
  const listed: ScannedRoot[] = []
  for (const agent of AGENTS) {
    const named = roots[agent.id]
    if (!named || !agent.history) continue
    const known = db.query('select distinct root from sessions where agent = ?').values(agent.id)
    const all = [...new Set([...named, ...known.flat().map(String)])]
    for (const root of all) {
      const history = isGone(root) ? undefined : await agent.history()
      const tally = new Survey(root)
      scanRoot(db, agent.id, history, { ...places, root, tally }, options)
      listed.push({ agent: agent.id, root, folders: history ? tally.folders : [root] })
    }
    const forget = 'delete from roots where agent = ? and root not in (select value from json_each(?))'
    db.query(forget).run(agent.id, JSON.stringify(all))
  }
  // An index that was migrated or repaired has sessions whose sources are not read again.
  saveFolders(db, new Set(), places.home)
  return listed
}
