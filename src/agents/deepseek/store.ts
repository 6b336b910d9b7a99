// What the page and the app keep under storages/. workspace.json says which conversations they list. session_projcache
// has a file for each conversation that there ever was, so an unchanged one is not opened again.
import { readFileSync, statSync } from 'node:fs'
import { basename, join, sep } from 'node:path'
import { errorCode, type Finding, Tally } from '../../core/tally.ts'
import { advance, EMPTY_TRAIL, type Trail } from '../../core/trail.ts'
import { count, isObject, type Json, object, parseObject, text, time } from '../../core/values.ts'
import type { Details } from '../../core/vocabulary.ts'
import { entriesOf } from '../../toolkit/recent-logs.ts'
import type { Scan } from '../../toolkit/scan.ts'
import { LARGEST_DOCUMENT } from '../../toolkit/sources/files.ts'
import { isUnconfined } from './decoder.ts'

export interface Workspace {
  listed: ReadonlySet<unknown>
  archived: ReadonlySet<unknown>
}

const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

export function parseWorkspace(source: string): Workspace | undefined {
  const { tables, global } = parseObject(source) ?? {}
  const { workspaces } = object(tables)
  if (!isObject(workspaces)) return undefined
  const lists = Object.values(workspaces).map((workspace) => object(workspace).sessionIds)
  if (!lists.every(Array.isArray)) return undefined
  return { listed: new Set(lists.flat()), archived: new Set(list(object(global).archivedSessionIds)) }
}

export const readWorkspace = (scan: Scan): Workspace | undefined =>
  scan.files.document(join(scan.root, 'storages', 'workspace.json'), parseWorkspace)

/** Without the file, the app is taken to show everything. */
export const isInApp = (workspace: Workspace | undefined, id: string): boolean => workspace?.listed.has(id) ?? true

/** The desktop app's summary of a conversation. It lags the log by seconds, and knows of no wait or failure. */
export interface Cached {
  id: string
  path: string
  trail: Trail
  details: Details
}

/** Takes a whole file, with the time at which it was written. */
type Parse = (json: Json, writtenAt: number, tally: Tally) => Cached[]

const VERSIONS = new Set<unknown>([3, 4, 5, 6, 7])

function trailOf({ openStep, pendingCalls }: Json, promptedAt: number): Trail {
  const starts = [object(openStep).startTime, ...Object.values(object(pendingCalls))]
  const rest = { ...EMPTY_TRAIL, lastAt: promptedAt }
  if (!isObject(openStep) && starts.length === 1) return rest
  const at = Math.max(promptedAt, ...starts.map((start) => time(start) ?? 0))
  return advance(advance(rest, { kind: 'turn-start', at: promptedAt }), { kind: 'progress', activity: 'thinking', at })
}

function fromRecord(id: string, path: string, record: Json, writtenAt: number, tally: Tally): Cached[] {
  const identity = object(record.identity)
  const value = (row: string): unknown => object(object(record.rows)[row]).val
  const { blank, lastPromptAt } = object(value('sessionListMetadata'))
  if (blank === true) return []
  const stats = object(value('sessionStats'))
  if (!('openStep' in stats && 'pendingCalls' in stats)) tally.add('missing-fields', 'sessionStats')
  const pressure = object(value('contextPressure'))
  const details = {
    // The cache does not say whether a title is the prompt's first words, so it is treated as conversation text.
    firstPrompt: text(value('title')),
    cwd: text(identity.cwd),
    startedAt: time(identity.createdAt),
    model: text(object(object(value('modelSelection')).lastUsed).model),
    contextUsed: count(pressure.pressureTokens) ?? count(pressure.surfaceTokens),
    contextLimit: count(pressure.contextWindow),
    autoApprove: isUnconfined(object(value('permissions')).sandbox),
  }
  // The app rewrites every file when it starts, so the file's time is only the last resort.
  return [{ id, path, details, trail: trailOf(stats, time(lastPromptAt) ?? writtenAt) }]
}

function checkVersion(version: unknown, tally: Tally): void {
  if (!VERSIONS.has(version)) tally.add('unexpected-versions', `cache version ${count(version)}`)
}

const oneSession =
  (id: string, path: string): Parse =>
  ({ version, record }, writtenAt, tally) => {
    checkVersion(version, tally)
    const { identity } = object(record)
    if (!isObject(identity)) tally.add('missing-fields', 'identity')
    // A record without this field is an old one, which the app does not list either.
    if (object(identity).formatVersion === undefined) return []
    return fromRecord(id, path, object(record), writtenAt, tally)
  }

/** Early builds keep all records in one file. */
const allSessions =
  (path: string): Parse =>
  ({ unit, tables }, writtenAt, tally) => {
    checkVersion(object(unit).version, tally)
    const records = Object.entries(object(object(tables).sessions))
    return records.flatMap(([id, record]) => fromRecord(id, path, object(record), writtenAt, tally))
  }

interface CacheFile {
  path: string
  parse: Parse
  /** The file's time when it was last read. */
  stamp?: number
  /** For a file that has become unreadable, what it last said. */
  records: Cached[]
  findings: Finding[]
}

/** A file this young may be written again with the same time stamp. */
const CACHE_SETTLES_MS = 50

const cacheFile = (path: string, parse: Parse): CacheFile => ({ path, parse, records: [], findings: [] })

function load(file: CacheFile, writtenAt: number, now: number): void {
  const tally = new Tally(file.path)
  file.stamp = Math.abs(now - writtenAt) > CACHE_SETTLES_MS ? writtenAt : undefined
  try {
    const stats = statSync(file.path)
    const isTooLarge = stats.size > LARGEST_DOCUMENT
    const json = stats.isFile() && !isTooLarge ? parseObject(readFileSync(file.path, 'utf8')) : undefined
    if (json) file.records = file.parse(json, Math.floor(writtenAt), tally)
    else tally.add(isTooLarge ? 'oversized' : 'unreadable-files')
  } catch (error) {
    tally.add('unreadable-files', errorCode(error))
    file.stamp = undefined
  }
  file.findings = tally.findings()
}

function recordsOf(scan: Scan, file: CacheFile): Cached[] | undefined {
  const writtenAt = scan.files.modifiedAt(file.path)
  if (!writtenAt) return undefined
  if (writtenAt !== file.stamp) load(file, writtenAt, scan.now)
  return file.records
}

function reportFindings(scan: Scan, { findings }: CacheFile): void {
  for (const { problem, where, detail } of findings) scan.report(problem, where, detail)
}

/** Reads one conversation's summary, through the scan of that conversation's own job. */
export type ReadCached = (own: Scan) => Cached | undefined

/** A conversation never becomes blank again, so from its first record on, a write concerns its own job alone. */
function readerOf(scan: Scan, file: CacheFile): [string, ReadCached][] {
  const [record] = file.records.length > 0 ? file.records : (recordsOf(scan, file) ?? [])
  if (!record) reportFindings(scan, file)
  function read(own: Scan): Cached | undefined {
    const [current] = recordsOf(own, file) ?? []
    reportFindings(own, file)
    return current
  }
  return record ? [[record.id, read]] : []
}

/** By id. `isExpected` says that there are conversations, so that there should be a cache. */
export function listCache(scan: Scan, isExpected: boolean): Map<string, ReadCached> {
  const store = join(scan.root, 'storages', 'session_projcache')
  const folder = join(store, 'sessions')
  const files = entriesOf(scan, folder, (name) => {
    const path = folder + sep + name
    return name.endsWith('.json') ? cacheFile(path, oneSession(basename(name, '.json'), path)) : undefined
  })
  if (files.length > 0 || scan.files.modifiedAt(folder) !== undefined)
    return new Map(files.flatMap((file) => readerOf(scan, file)))

  const path = `${store}.json`
  const single = scan.files.shared(`cache ${path}`, () => cacheFile(path, allSessions(path)))
  const records = recordsOf(scan, single)
  if (records) reportFindings(scan, single)
  else if (isExpected) scan.report('missing-folder', folder)
  return new Map(records?.map((record) => [record.id, () => record]))
}
