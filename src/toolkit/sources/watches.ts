import { type FSWatcher, statSync, watch } from 'node:fs'
import { basename, dirname, sep } from 'node:path'
import { unlessThrown } from '../../core/values.ts'

/** `replaced` is true when the name came or went, and false when a file was merely written. */
type OnEvent = (replaced: boolean, name?: string) => void

interface Listener {
  /** The entry that it waits for; none means the folder's list of entries. */
  name?: string
  /** It also waits for a write to any entry. */
  hearsWrites?: boolean
  onEvent: OnEvent
  /** Whether it may hear of changes late, during a hold. */
  canWait?: () => boolean
  /** How its entry stood at the last `catchUp`. */
  stamp?: string
}

interface FolderWatch {
  folder: string
  inode: number
  watcher?: FSWatcher
  listeners: Set<Listener>
}

/** It differs from every stamp. */
const UNKNOWN = '?'

function inodeOf(folder: string): number | undefined {
  const stats = unlessThrown(() => statSync(folder, { throwIfNoEntry: false }))
  return stats?.isDirectory() ? stats.ino : undefined
}

/** macOS tells of a write only when the file is closed, and Windows when its cache is written out. */
const TELLS_OF_OPEN_FILES = process.platform === 'linux'

function stampOf(path: string): string | undefined {
  const stats = unlessThrown(() => statSync(path, { throwIfNoEntry: false }))
  return stats && `${stats.size} ${stats.mtimeMs}`
}

const canAllWait = ({ listeners }: FolderWatch): boolean => listeners.values().every(({ canWait }) => canWait?.())

function tellWrites({ folder, listeners }: FolderWatch): void {
  for (const listener of listeners) {
    const { name, stamp, onEvent } = listener
    // The folder's own stamp tells when a missing entry comes.
    if (!stamp) continue
    listener.stamp = name && stampOf(folder + sep + name)
    if (listener.stamp !== stamp) onEvent(false)
  }
}

/** One system watch for each folder, shared by all who wait on something in it. Events are hints: any may be missed. */
export class Watches {
  readonly #folders = new Map<string, FolderWatch>()
  readonly #watch: typeof watch
  readonly #polled?: Map<Listener, { path: string; stamp?: string }>
  readonly #checks = new Set<() => void>()
  #isHolding = false
  /** Each with its folder's stamp, which tells whether an entry has come or gone since. */
  readonly #paused = new Map<FolderWatch, string | undefined>()

  constructor(systemWatch = watch, tellsOfOpenFiles = TELLS_OF_OPEN_FILES) {
    this.#watch = systemWatch
    if (!tellsOfOpenFiles) this.#polled = new Map()
  }

  /** Stands in for the events that the system holds back while an agent keeps its log or database open. */
  poll(): void {
    for (const check of this.#checks) check()
    for (const [listener, file] of this.#polled ?? []) {
      const stamp = stampOf(file.path)
      if (stamp === file.stamp) continue
      file.stamp = stamp
      listener.onEvent(false)
    }
  }

  /** Runs a check at each poll. Returns how to stop. */
  atEachPoll(check: () => void): () => void {
    this.#checks.add(check)
    return () => void this.#checks.delete(check)
  }

  /** Each event wakes two threads. So until `release`, a write ends its folder's watch if all who listen there can wait. */
  hold(): void {
    this.#isHolding = !this.#polled
  }

  /** Tells of the changes in folders that are not watched just now. */
  catchUp(): void {
    for (const [watched, stamp] of this.#paused)
      if (stampOf(watched.folder) === stamp) tellWrites(watched)
      else this.#resume(watched)
  }

  /** Watches those folders again in which somebody can no longer wait. */
  review(): void {
    for (const watched of this.#paused.keys()) if (!canAllWait(watched)) this.#resume(watched)
  }

  release(): void {
    this.#isHolding = false
    for (const watched of this.#paused.keys()) this.#resume(watched)
  }

  /** For a path that does not exist yet, the event comes when its first missing folder does. Returns how to stop. */
  watch(
    path: string,
    what: 'file' | 'folder' | 'files in folder',
    onEvent: OnEvent,
    canWait?: () => boolean,
  ): () => void {
    let [folder, name] = what === 'file' ? [dirname(path), basename(path)] : [path, undefined]
    let inode = inodeOf(folder)
    while (inode === undefined && folder !== dirname(folder)) {
      ;[folder, name] = [dirname(folder), basename(folder)]
      inode = inodeOf(folder)
    }
    const watched = inode === undefined ? undefined : this.#open(folder, inode)
    const listener = { name, onEvent, canWait, hearsWrites: what === 'files in folder', stamp: UNKNOWN }
    watched?.listeners.add(listener)
    if (what === 'file') this.#polled?.set(listener, { path, stamp: stampOf(path) })
    return () => {
      this.#polled?.delete(listener)
      if (watched?.listeners.delete(listener) && watched.listeners.size === 0) this.#close(watched)
    }
  }

  #open(folder: string, inode: number): FolderWatch | undefined {
    const known = this.#folders.get(folder)
    if (known?.inode === inode) return known
    const opened = { folder, inode, listeners: new Set<Listener>() }
    if (!this.#start(opened)) return undefined
    this.#folders.set(folder, opened)
    return opened
  }

  #start(watched: FolderWatch): boolean {
    try {
      watched.watcher = this.#watch(watched.folder, (event, changed) =>
        this.#tell(watched, event === 'rename', changed),
      )
      watched.watcher.on('error', () => this.#close(watched))
      return true
    } catch {
      // The system is out of watches, or the folder is not ours to read: the periodic stat still sees changes.
      return false
    }
  }

  #tell(watched: FolderWatch, replaced: boolean, changed: string | null): void {
    const { folder, listeners } = watched
    // The folder itself may have gone, and its inode may be given to its successor.
    const isOwn = !changed || (replaced && changed === basename(folder))
    if (isOwn && this.#folders.get(folder) === watched) this.#folders.delete(folder)
    const isListed = replaced || changed === basename(folder)
    for (const { name, hearsWrites, onEvent } of listeners)
      if (isOwn || (name ? name === changed : isListed || hearsWrites)) onEvent(replaced, changed ?? undefined)

    if (!this.#isHolding || replaced || !canAllWait(watched)) return
    // A change may have come since this event, so the first `catchUp` tells every listener.
    for (const listener of listeners) listener.stamp = UNKNOWN
    this.#paused.set(watched, stampOf(folder))
    watched.watcher?.close()
  }

  #resume(watched: FolderWatch): void {
    const stamp = this.#paused.get(watched)
    this.#paused.delete(watched)
    const isWatched = inodeOf(watched.folder) === watched.inode && this.#start(watched)
    if (!isWatched) this.#close(watched)
    if (isWatched && stampOf(watched.folder) === stamp) tellWrites(watched)
    else for (const { onEvent } of watched.listeners) onEvent(true)
  }

  #close(watched: FolderWatch): void {
    watched.watcher?.close()
    this.#paused.delete(watched)
    if (this.#folders.get(watched.folder) === watched) this.#folders.delete(watched.folder)
  }
}
