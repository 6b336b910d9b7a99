import { type Stats, statSync } from 'node:fs'
import { errorCode, Tally } from '../../core/tally.ts'
import type { Watches } from './watches.ts'

/**
 * How hard to look: only at what events named, at the stat of every path, or also at the watches themselves. `forced`
 * reads again whatever the stat says.
 */
export type Depth = 'events' | 'stat' | 'thorough' | 'forced'

/** Brings a value up to date with a path that has changed. If it throws, the last value stands. */
export type Load<Value> = (stats: Stats) => Value

export interface Watching {
  watches: Watches
  /** A routine write only tells that a session works on. */
  onEvent(replaced: boolean, isRoutine?: boolean): void
  /** Whether a write to the path would be routine just now. */
  canWait?: () => boolean
}

/** Nothing stands for a path that is missing. */
const isUnchanged = (a?: Stats, b?: Stats): boolean =>
  a?.ino === b?.ino && a?.size === b?.size && a?.mtimeMs === b?.mtimeMs && a?.ctimeMs === b?.ctimeMs

/** A value read from a file or folder, and read again only when that has changed. */
export class TrackedPath<Value> {
  readonly tally: Tally
  value?: Value
  readonly #path: string
  readonly #what: 'file' | 'folder'
  readonly #load: Load<Value>
  readonly #watching?: Watching
  /** How the path stood when it was last read, unless that failed. */
  #last?: { stats?: Stats }
  #hadEvent = true
  #watchMayBeStale = true
  #unwatch?: () => void

  constructor(path: string, what: 'file' | 'folder', createLoad: (tally: Tally) => Load<Value>, watching?: Watching) {
    this.#path = path
    this.#what = what
    this.#watching = watching
    this.tally = new Tally(path)
    this.#load = createLoad(this.tally)
  }

  get hasFailed(): boolean {
    return this.#last === undefined
  }

  /** Says whether it has read the path again, or failed to. */
  update(depth: Depth): boolean {
    if (depth === 'events' && !this.#hadEvent) return false
    // Watch first and read second, so that no change falls between the two.
    if (this.#watchMayBeStale || depth === 'thorough') this.#watch()
    const hadEvent = this.#hadEvent || depth === 'forced'
    this.#hadEvent = false
    try {
      const stats = statSync(this.#path, { throwIfNoEntry: false })
      // Two writes within one tick of the file system's clock have one time, so an event counts by itself.
      if (!hadEvent && this.#last && isUnchanged(stats, this.#last.stats)) return false
      // The watch has missed this change, or may still be on a folder above a path that has just come.
      if (!hadEvent || (stats && this.#last && !this.#last.stats)) this.#watch()
      this.#last = { stats }
      this.#read(stats)
    } catch (error) {
      this.#fail(errorCode(error))
    }
    return true
  }

  [Symbol.dispose](): void {
    this.#unwatch?.()
  }

  #read(stats: Stats | undefined): void {
    if (!stats) {
      this.value = undefined
      return this.tally.clear()
    }
    // Opening a FIFO would block forever.
    if (this.#what === 'file' ? !stats.isFile() : !stats.isDirectory()) return this.#fail(`not a ${this.#what}`)
    this.tally.clear('unreadable-files')
    this.value = this.#load(stats)
  }

  #fail(code: string): void {
    // ENOENT: it went between the stat and the read.
    if (code === 'ENOENT' || code === 'ENOTDIR') return this.#read(undefined)
    // The cause may pass with no change to the path, as when its folder's rights come back.
    this.#last = undefined
    this.tally.clear('unreadable-files')
    this.tally.add('unreadable-files', code)
  }

  #watch(): void {
    const unwatch = this.#unwatch
    this.#watchMayBeStale = false
    const onEvent = (replaced: boolean): void => {
      this.#hadEvent = true
      this.#watchMayBeStale ||= replaced
      this.#watching?.onEvent(replaced)
    }
    this.#unwatch = this.#watching?.watches.watch(this.#path, this.#what, onEvent, this.#watching.canWait)
    unwatch?.()
  }
}
