// What one agent's jobs have read, and who read it. A change wakes only the jobs that it bears on.
import type { Finding, Tally } from '../../core/tally.ts'
import type { Depth, Watching } from './tracked-path.ts'

/** Something that was read from the disk, and can be brought up to date. */
export interface CachedSource extends Partial<Disposable> {
  readonly tally?: Tally
  /** Says whether it has changed. */
  update(depth: Depth): boolean
}

/** What a source is given when it is made. */
interface SourceSignals {
  watching?: Watching
  /** Asks for an update at that time, though no event may come. */
  readonly updateAt: (time: number) => void
}

export interface CacheReader {
  /** Whether it follows single sessions, and does not find them. */
  readonly isObserver: boolean
  /** Whether its sessions are working, and their logs would not be the first to tell of a wait or of the turn's end. */
  readonly isSteady: boolean
  markStale(): void
}

export interface CacheEntry<Own extends CachedSource = CachedSource> {
  readonly key: string
  readonly source: Own
  /** For each reader, the tests of whether a change of the source bears on it. */
  readonly readers: Map<CacheReader, readonly (() => boolean)[]>
}

/** Events can be missed, so sources also take turns at a stat. This bounds what one round costs. */
const STATS_PER_ROUND = 300

/** The keys of logs, and of the lists in which further logs appear. */
const OF_LOGS = /^(log|list) /

export class FileCache {
  readonly clock: () => number
  readonly #watching?: Watching
  readonly #entries = new Map<string, CacheEntry>()
  /** When each of these is to be updated; 0 after an event. */
  readonly #due = new Map<CacheEntry, number>()
  readonly #withFindings = new Set<CacheEntry>()
  #turns: Iterator<CacheEntry, undefined> = this.#entries.values()

  constructor(clock: () => number, watching?: Watching) {
    this.clock = clock
    this.#watching = watching
  }

  get dueAt(): number {
    return Math.min(...this.#due.values())
  }

  /** A key must always be used for the same kind of source. */
  entry<Own extends CachedSource>(key: string, create: (signals: SourceSignals) => Own): CacheEntry<Own> {
    const known = this.#entries.get(key)
    if (known) return known as CacheEntry<Own>
    const outer = this.#watching
    const updateAt = (time: number): void => void this.#due.set(entry, Math.min(time, this.#due.get(entry) ?? time))
    const canWait = (): boolean => OF_LOGS.test(key) && entry.readers.keys().every(({ isSteady }) => isSteady)
    const onEvent = (replaced: boolean): void => {
      updateAt(0)
      outer?.onEvent(replaced, !replaced && canWait())
    }
    const source = create({ watching: outer && { watches: outer.watches, onEvent, canWait }, updateAt })
    const entry: CacheEntry<Own> = { key, source, readers: new Map() }
    this.#entries.set(key, entry)
    this.update(entry, 'stat')
    return entry
  }

  /** Drops the source when its last reader lets go, so nothing stays for a session that is no longer live. */
  release(entry: CacheEntry, reader: CacheReader): void {
    entry.readers.delete(reader)
    if (entry.readers.size > 0) return
    this.#entries.delete(entry.key)
    this.#due.delete(entry)
    this.#withFindings.delete(entry)
    entry.source[Symbol.dispose]?.()
  }

  sourceOf(key: string): CachedSource | undefined {
    return this.#entries.get(key)?.source
  }

  isObserved(key: string): boolean {
    const readers = this.#entries.get(key)?.readers.keys()
    return readers?.some(({ isObserver }) => isObserver) ?? false
  }

  /** Updates the sources that had events. A deeper look also gives the others their turn. */
  refresh(depth: Exclude<Depth, 'forced'>): void {
    const now = this.clock()
    const due = new Set([...this.#due].flatMap(([entry, at]) => (at <= now ? entry : [])))
    for (const entry of due) this.#due.delete(entry)
    const changed = [...due].filter((entry) => entry.source.update('forced'))
    const { size } = this.#entries
    const turns = { events: 0, stat: Math.min(STATS_PER_ROUND, size), thorough: size }[depth]
    for (let turn = 0; turn < turns; turn++) {
      const entry = this.#turns.next().value ?? (this.#turns = this.#entries.values()).next().value
      if (entry && !due.has(entry) && entry.source.update(depth)) changed.push(entry)
    }
    // Readers are told last, so that one which depends on several sources sees them all up to date.
    for (const entry of changed) this.#announce(entry)
  }

  update(entry: CacheEntry, depth: Depth): void {
    if (entry.source.update(depth)) this.#announce(entry)
  }

  #announce(entry: CacheEntry): void {
    if (entry.source.tally) this.#withFindings.add(entry)
    for (const [reader, tests] of entry.readers) if (tests.some((isAffected) => isAffected())) reader.markStale()
  }

  findings(): Finding[] {
    return [...this.#withFindings].flatMap((entry) => {
      const findings = entry.source.tally?.findings() ?? []
      if (findings.length === 0) this.#withFindings.delete(entry)
      return findings
    })
  }
}
