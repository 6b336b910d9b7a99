import type { Descriptors, Process, ProcessReader, ProcessTable } from './processes.ts'

/**
 * A wrapper script execs its program or sets its title within its first seconds, so young processes are read at every
 * refresh.
 */
const SETTLES_IN_MS = 20_000
/** A shell can `exec` an agent at any age, so shells are read at every thorough refresh. */
const SHELL = /(sh|^nu)$/

interface Entry {
  process: Process
  /** The refresh at which it was last read. */
  readAt: number
  /** Its age in milliseconds at that time. */
  readAtAge: number
  variables?: Map<string, Readonly<Record<string, string>> | undefined>
  held?: Descriptors & { readAt: number }
  ports?: { validFor: string | number; numbers: readonly number[] }
}

/**
 * Reads only new processes and those asked about, because reading all of them at every scan costs five times as much.
 */
export class CachingTable implements ProcessTable {
  readonly lacks: ProcessTable['lacks']
  readonly #reader: ProcessReader
  /** A hidden process maps to `undefined`, so that it is not taken for a new one at each refresh. */
  readonly #entries = new Map<number, Entry | undefined>()
  readonly #unsettled = new Set<number>()
  #pids?: ReadonlySet<number>
  #listStamp?: string
  #all: Process[] = []
  /** Whether the entries have changed since `#all` was made. */
  #hasChanged = false
  #refreshes = 0

  constructor(reader: ProcessReader) {
    this.#reader = reader
    this.lacks = reader.lacks
  }

  refresh(thorough: boolean): void {
    this.#refreshes++
    const pids = this.#currentPids(thorough)
    const isAsBefore = pids === this.#pids && !this.#hasChanged && this.#entries.size === pids.size
    this.#pids = pids
    const unread = isAsBefore ? new Set<number>() : pids.difference(this.#entries)
    if (this.#entries.size + unread.size > pids.size)
      for (const pid of new Set(this.#entries.keys()).difference(pids)) this.#forget(pid)
    const reused = this.#reader.wasReused ? [...pids].filter((pid) => this.#reader.wasReused?.(pid)) : []
    const due = thorough ? this.#dueForRereading() : []
    for (const pid of new Set([...this.#unsettled, ...unread, ...reused, ...due])) this.#read(pid)
    if (!this.#hasChanged) return
    this.#hasChanged = false
    this.#all = []
    for (const pid of pids) {
      const entry = this.#entries.get(pid)
      if (entry) this.#all.push(entry.process)
    }
  }

  setBack(ms: number): void {
    this.#hasChanged = true
    for (const entry of this.#entries.values())
      if (entry) entry.process = { ...entry.process, startedAt: entry.process.startedAt - ms }
  }

  all(): readonly Process[] {
    return this.#all
  }

  get(pid: number): Process | undefined {
    const entry = this.#entries.get(pid)
    if (entry?.readAt === this.#refreshes) return entry.process
    return this.#read(pid)?.process
  }

  isRunning(pid: number): boolean {
    const isRunning = this.#reader.isRunning(pid)
    // A zombie keeps its pid, so the list of pids would never tell that it has ended.
    if (!isRunning && this.#entries.get(pid)) this.#unsettled.add(pid)
    return isRunning
  }

  isSuspended(pid: number): boolean {
    return this.#reader.isSuspended?.(pid) ?? false
  }

  bytesWritten(pid: number): number | undefined {
    return this.#reader.bytesWritten?.(pid)
  }

  cwd(pid: number): string | undefined {
    return this.#reader.cwd(pid)
  }

  tty(pid: number): string | undefined {
    return this.#reader.tty(pid)
  }

  variables(pid: number, names: readonly string[]): Readonly<Record<string, string>> | undefined {
    const entry = this.#entries.get(pid)
    if (!entry) return undefined
    const key = names.join()
    entry.variables ??= new Map()
    if (!entry.variables.has(key)) entry.variables.set(key, this.#reader.variables(pid, names))
    return entry.variables.get(key)
  }

  openFiles(pid: number, only?: 'writable'): readonly string[] {
    const entry = this.#entries.get(pid)
    if (!entry) return []
    return (only ? this.#reader.held(pid, only) : this.#held(entry)).files
  }

  listeningPorts(pid: number): readonly number[] {
    const entry = this.#entries.get(pid)
    if (!entry) return []
    const { sockets } = this.#held(entry)
    // The kernel's table of sockets is slow to read, so ports are kept until the process's sockets change.
    const validFor = sockets?.join() ?? this.#refreshes
    if (entry.ports?.validFor !== validFor)
      entry.ports = { validFor, numbers: this.#reader.listeningPorts(pid, sockets) }
    return entry.ports.numbers
  }

  clientOf(clientPort: number, serverPort: number): Process | undefined {
    const pid = this.#reader.clientPid(clientPort, serverPort)
    return pid === undefined ? undefined : this.#read(pid)?.process
  }

  #currentPids(thorough: boolean): ReadonlySet<number> {
    const stamp = this.#reader.listStamp?.()
    if (this.#pids && stamp && stamp === this.#listStamp && !thorough) return this.#pids
    const pids = this.#reader.pids()
    this.#listStamp = stamp
    return pids
  }

  #held(entry: Entry): Descriptors {
    const readAt = this.#refreshes
    if (entry.held?.readAt !== readAt) entry.held = { readAt, ...this.#reader.held(entry.process.pid) }
    return entry.held
  }

  /** An old process seldom changes, so it is read again only each time that its age has doubled. */
  #dueForRereading(): number[] {
    const now = Date.now()
    return [...this.#entries.keys()].filter((pid) => {
      const entry = this.#entries.get(pid)
      return !entry || now - entry.process.startedAt >= 2 * entry.readAtAge || SHELL.test(entry.process.argv[0] ?? '')
    })
  }

  #forget(pid: number): undefined {
    this.#unsettled.delete(pid)
    if (this.#entries.delete(pid)) this.#hasChanged = true
  }

  #keep(pid: number, entry: Entry | undefined): Entry | undefined {
    if (!this.#entries.has(pid) || this.#entries.get(pid) !== entry) this.#hasChanged = true
    this.#entries.set(pid, entry)
    if (entry) {
      entry.readAt = this.#refreshes
      entry.readAtAge = Date.now() - entry.process.startedAt
    }
    if (entry && entry.readAtAge < SETTLES_IN_MS) this.#unsettled.add(pid)
    else this.#unsettled.delete(pid)
    return entry
  }

  #read(pid: number): Entry | undefined {
    const known = this.#entries.get(pid)
    if (known && !this.#unsettled.has(pid) && this.#reader.looksSame?.(known.process)) return this.#keep(pid, known)
    const now = this.#reader.read(pid)
    // An unused pid must not be cached, because a new process may get it next.
    if (!now) return this.#forget(pid)
    if (now === 'hidden') return this.#keep(pid, undefined)
    const before = known?.process.startStamp === now.startStamp ? known.process : undefined
    if (before?.name === now.name && before.ppid === now.ppid && Bun.deepEquals(before.argv, now.argv))
      return this.#keep(pid, known)
    const startedAt = before?.startedAt ?? this.#reader.startTime(now.startStamp)
    return this.#keep(pid, { process: { pid, ...now, startedAt }, readAt: 0, readAtAge: 0 })
  }
}

/** The hook is built into one file, so it loads only a reader: `loadSystem` would add every desktop's code. */
export async function loadReader(): Promise<ProcessReader> {
  if (process.platform === 'darwin') return (await import('./macos/process-reader.ts')).macosReader()
  if (process.platform === 'win32') return (await import('./windows/process-reader.ts')).windowsReader()
  return (await import('./linux/process-reader.ts')).procReader()
}
