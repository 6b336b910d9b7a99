/** A process of the current user. A pid can be used again, so `pid` and `startStamp` together identify it. */
export interface Process {
  readonly pid: number
  readonly ppid: number
  /** The system's short name for it. */
  readonly name: string
  readonly argv: readonly string[]
  /** The file that it runs, with links followed, where the system tells that cheaply. */
  readonly executable?: string
  /** Epoch milliseconds. */
  readonly startedAt: number
  /** The start time in the system's own terms: clock ticks since boot on Linux, microseconds on macOS, a FILETIME on Windows. */
  readonly startStamp: string
}

/** Facts about processes that some systems do not provide. */
export type Lack = 'open files' | 'tty'

/** The user's processes. Any method may return nothing, because processes exit and some cannot be inspected. */
export interface ProcessTable {
  readonly lacks?: readonly Lack[]
  /** Learns of new and ended processes. Only a `thorough` refresh rereads any that have long been running. */
  refresh(thorough: boolean): void
  /** The clock has been set back by this much: the start times of known processes follow it from the next refresh. */
  setBack(ms: number): void
  /** As of the last refresh. The object for a process, and the list, stay the same until they change. */
  all(): readonly Process[]
  /** Also finds a process that began after the last refresh. */
  get(pid: number): Process | undefined
  /** Cheap enough to ask several times a second. */
  isRunning(pid: number): boolean
  /** Stopped by a signal, as with Ctrl-Z. It is as cheap as `isRunning`. */
  isSuspended(pid: number): boolean
  /** How much it has written to disks so far, on a system that counts that. It is as cheap as `isRunning`. */
  bytesWritten?(pid: number): number | undefined
  cwd(pid: number): string | undefined
  tty(pid: number): string | undefined
  /** Only the named variables are kept. Nothing is returned if the environment cannot be read. */
  variables(pid: number, names: readonly string[]): Readonly<Record<string, string>> | undefined
  openFiles(pid: number, only?: 'writable'): readonly string[]
  /** TCP ports. */
  listeningPorts(pid: number): readonly number[]
  /** The process that holds the client's end of an open TCP connection within 127.0.0.1. */
  clientOf(clientPort: number, serverPort: number): Process | undefined
}

export const processKey = ({ pid, startStamp }: Process): string => `${pid}@${startStamp}`

const byParent = new WeakMap<readonly Process[], Map<number, Process[]>>()

export function childrenOf(table: ProcessTable, pid: number): readonly Process[] {
  const all = table.all()
  if (!byParent.has(all))
    byParent.set(
      all,
      Map.groupBy(all, ({ ppid }) => ppid),
    )
  return byParent.get(all)?.get(pid) ?? []
}

/** Nearest first. */
export function ancestorsOf(table: ProcessTable, process: Process): Process[] {
  const ancestors: Process[] = []
  for (let parent = table.get(process.ppid); parent && !ancestors.includes(parent); parent = table.get(parent.ppid)) {
    ancestors.push(parent)
  }
  return ancestors
}

/** Between fork and exec a child has its parent's argv, and so could be mistaken for a second agent. */
export function isFork(table: ProcessTable, process: Process): boolean {
  return table.get(process.ppid)?.argv.join('\0') === process.argv.join('\0')
}

type ProcessIdentity = Pick<Process, 'ppid' | 'name' | 'argv' | 'executable' | 'startStamp'>

export interface Descriptors {
  files: readonly string[]
  /** Identifiers that the system never reuses for another socket, if it has any. */
  sockets?: readonly string[]
}

export interface ProcessReader extends Pick<
  ProcessTable,
  'isRunning' | 'bytesWritten' | 'cwd' | 'tty' | 'variables' | 'lacks'
> {
  /** For a system that has job control. */
  isSuspended?(pid: number): boolean
  /** The list may include other users' processes. */
  pids(): ReadonlySet<number>
  /** It changes whenever a process comes or goes. A system offers it if it is far cheaper than `pids`. */
  listStamp?(): string | undefined
  /** For a system that gives out pids again within moments: whether this one changed hands between the last two lists. */
  wasReused?(pid: number): boolean
  /** Another user's process, or a zombie, is `hidden`. */
  read(pid: number): ProcessIdentity | 'hidden' | undefined
  /**
   * Says whether the process has kept its name, parent and start time. A system offers it if it is cheaper than `read`.
   */
  looksSame?(process: Process): boolean
  /** Epoch milliseconds. */
  startTime(startStamp: string): number
  held(pid: number, only?: 'writable'): Descriptors
  listeningPorts(pid: number, sockets?: readonly string[]): readonly number[]
  clientPid(clientPort: number, serverPort: number): number | undefined
}

/**
 * Cuts each argument short, because it can be a whole prompt or script. Drops the empty ones that a process leaves when
 * it sets its title.
 */
export const shortArgv = (words: readonly string[]): string[] =>
  words.slice(0, words.findLastIndex(Boolean) + 1).map((word) => word.slice(0, 1024))

/** From NUL-separated `NAME=value`. Only the named values become strings: the rest, with its secrets, is never decoded. */
export function pickVariables(environment: Uint8Array, names: readonly string[]): Record<string, string> {
  const entries = Buffer.concat([Buffer.of(0), environment, Buffer.of(0)])
  const variables: Record<string, string> = {}
  for (const name of names) {
    const start = entries.indexOf(`\0${name}=`)
    if (start >= 0) variables[name] = entries.toString('utf8', start + name.length + 2, entries.indexOf(0, start + 1))
  }
  return variables
}
