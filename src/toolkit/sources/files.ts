// An adapter's view of the disk. It asks as if it read everything anew, and gets what has not changed from memory.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import type { Tally } from '../../core/tally.ts'
import { type Json, parseObject, unlessThrown } from '../../core/values.ts'
import type { CachedSource, CacheEntry, CacheReader, FileCache } from './file-cache.ts'
import type { Encoding } from './lines.ts'
import { type CreateReader, followLog, type LogReader } from './log-follower.ts'
import { type Dated, PastSessions, type Signs } from './past-sessions.ts'
import { type Load, TrackedPath } from './tracked-path.ts'

export const LARGEST_DOCUMENT = 16 * 2 ** 20
/** A document that is rewritten in place is empty or cut for a moment. */
export const REWRITE_MS = 1000
/** A file this young may be written again with the same time stamp. */
const SETTLED_MS = 1000

/** `readAgainIn` asks for another load, though the file may not change. */
type CreateLoad<Value> = (tally: Tally, readAgainIn: (ms: number) => void) => Load<Value | undefined>
/** The part of a value that its reader depends on. A change elsewhere in it does not wake the reader. */
type Part<Value> = (value: Value | undefined) => unknown

/** Nothing for a path that is missing or out of reach. */
export const modifiedAt = (path: string): number | undefined =>
  unlessThrown(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs)

function fileTime(path: string): CachedSource & { at?: number } {
  return {
    update() {
      const before = this.at
      this.at = modifiedAt(path)
      return this.at !== before
    },
  }
}

const always = (): boolean => true
const identityOf = (value: unknown): unknown => (value as LogReader | undefined)?.identity

/**
 * The files of one job. What it asks for is watched until it stops asking, and a change runs the job again. What cannot
 * be read is counted; nothing here throws.
 */
export class Files implements CacheReader {
  readonly isObserver: boolean
  isSteady = false
  readonly markStale: () => void
  readonly #cache: FileCache
  /** What this run and the last one asked for, each with its tests of whether a change bears on the job. */
  #asked = new Map<CacheEntry, (() => boolean)[]>()
  #held = this.#asked
  readonly #failed = new Set<string>()

  constructor(cache: FileCache, isObserver: boolean, markStale: () => void) {
    this.#cache = cache
    this.isObserver = isObserver
    this.markStale = markStale
  }

  /** The names in a folder; none if it is missing. */
  list(folder: string): readonly string[] {
    const list = (): string[] => readdirSync(folder)
    const allNames: Part<string[]> = (names) => names
    return this.#track('list', folder, 'folder', () => list, allNames) ?? []
  }

  /** What `load` makes of a folder, worked out again whenever an entry comes, goes or is replaced. */
  folder<Value>(kind: string, path: string, load: Load<Value>): Value | undefined {
    return this.#track(kind, path, 'folder', () => load)
  }

  /** A reader that has seen the log up to its last whole line. */
  log<Own extends LogReader>(path: string, createReader: CreateReader<Own>, encoding?: Encoding): Own | undefined {
    return this.track('log', path, (tally) => followLog(path, createReader, tally, encoding))
  }

  json(path: string): Json | undefined {
    return this.document(path, parseObject)
  }

  /** A file that is read whole. Only what `parse` returns is kept; where that is nothing, the last good value stands. */
  document<Value>(path: string, parse: (source: string) => Value | undefined, pick?: Part<Value>): Value | undefined {
    const { clock } = this.#cache
    const createLoad: CreateLoad<Value> = (tally, readAgainIn) => {
      let last: Value | undefined
      return ({ size, mtimeMs }) => {
        tally.clear()
        if (size > LARGEST_DOCUMENT) {
          tally.add('oversized')
          return undefined
        }
        const value = parse(new TextDecoder().decode(readFileSync(path)))
        if (value !== undefined) return (last = value)
        if (Math.abs(clock() - mtimeMs) > REWRITE_MS) tally.add('unreadable-files', 'does not parse')
        else readAgainIn(REWRITE_MS)
        return last
      }
    }
    return this.track<Value>('document', path, createLoad, pick)
  }

  /** The base of the methods above, for other kinds of file. `kind` tells apart two uses of one path. */
  track<Value>(kind: string, path: string, createLoad: CreateLoad<Value>, pick?: Part<Value>): Value | undefined {
    return this.#track(kind, path, 'file', createLoad, pick)
  }

  /** A stat without a watch, for a path that is probably not live. */
  modifiedAt(path: string): number | undefined {
    let isNew = false
    const entry = this.#cache.entry(`time ${path}`, () => ((isNew = true), fileTime(path)))
    if (!isNew) this.#cache.update(entry, 'stat')
    return this.#hold(entry, () => !this.#isLeftToObserver(path)).at
  }

  /** A log that is followed has its stat already, and gets no second one. The job must go on to follow it. */
  hasLog(path: string): boolean {
    const followed = this.#cache.sourceOf(`log ${path}`)
    return (followed instanceof TrackedPath && followed.value !== undefined) || this.modifiedAt(path) !== undefined
  }

  /** Calls `summarize` only while a log changes, so that the reader behind it is let go when the log falls silent. */
  summary<Summary>(path: string, summarize: () => Summary): Summary {
    const last = this.shared(`summary ${path}`, (): { settled?: { at: number; summary: Summary } } => ({}))
    const at = this.modifiedAt(path)
    if (last.settled && last.settled.at === at) return last.settled.summary
    const summary = summarize()
    const isSettled = at !== undefined && this.#cache.clock() - at > SETTLED_MS && !this.#failed.has(path)
    last.settled = isSettled ? { at, summary } : undefined
    return summary
  }

  /**
   * Past sessions with their times, latest first. Without a sign or `areAllDue`, an old one's time may lag by some rounds. The job
   * runs again when another of them has been written at or after `since`; without that, at any change.
   */
  dated<Item>(
    key: string,
    items: readonly Item[],
    timeOf: (item: Item) => number,
    { since, areAllDue, ...signs }: { since?: number; areAllDue?: boolean } & Signs<Item>,
  ): readonly Dated<Item>[] {
    const entry = this.#cache.entry(
      `past ${key}`,
      ({ watching }) => new PastSessions(timeOf, watching, this.#cache.clock),
    )
    const past = entry.source
    past.update(areAllDue ? 'forced' : 'events')
    past.list(items)
    past.heed(signs, since)
    const countRecent = (): number => past.latestFirst.findIndex(({ at }) => at < (since ?? 0))
    const recent = countRecent()
    return this.#hold(entry, () => since === undefined || countRecent() !== recent).latestFirst
  }

  /** A cache that jobs share, and that lasts while any of them asks for it. Losing it must only cost time. */
  shared<Value>(key: string, create: () => Value): Value {
    const entry = this.#cache.entry(`shared ${key}`, () => ({ value: create(), update: () => false }))
    return this.#hold(entry, always).value
  }

  /** Ends a run of the job, and lets go of what that run did not ask for. */
  endRun(): void {
    for (const entry of this.#held.keys()) if (!this.#asked.has(entry)) this.#cache.release(entry, this)
    this.#held = this.#asked
    this.#asked = new Map()
    this.#failed.clear()
  }

  /** More lines in a live session's log do not change which sessions are live. */
  #isLeftToObserver(path: string): boolean {
    return !this.isObserver && this.#cache.isObserved(`log ${path}`)
  }

  #hold<Own extends CachedSource>(entry: CacheEntry<Own>, isAffected: () => boolean): Own {
    const tests = this.#asked.getOrInsert(entry, [])
    tests.push(isAffected)
    entry.readers.set(this, tests)
    return entry.source
  }

  #track<Value>(
    kind: string,
    path: string,
    what: 'file' | 'folder',
    createLoad: CreateLoad<Value>,
    pick?: Part<Value>,
  ): Value | undefined {
    const { clock } = this.#cache
    const entry = this.#cache.entry(`${kind} ${path}`, ({ watching, updateAt }) => {
      const readAgainIn = (ms: number): void => updateAt(clock() + ms)
      return new TrackedPath(path, what, (tally) => createLoad(tally, readAgainIn), watching)
    })
    const tracked = entry.source
    if (tracked.hasFailed) this.#failed.add(path)
    if (!pick && this.isObserver) return this.#hold(entry, always).value
    const [picked, identity] = [pick?.(tracked.value), identityOf(tracked.value)]
    const isAffected = (): boolean =>
      pick
        ? !Bun.deepEquals(pick(tracked.value), picked)
        : !this.#isLeftToObserver(path) || identityOf(tracked.value) !== identity
    return this.#hold(entry, isAffected).value
  }
}
