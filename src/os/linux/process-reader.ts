// Reads processes from /proc, in the formats of proc(5). A process can exit at any moment, so any read may return
// nothing.
import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  statSync,
} from 'node:fs'
import { unlessThrown } from '../../core/values.ts'
import { pickVariables, type Process, type ProcessReader, shortArgv } from '../processes.ts'
import { clientSocket } from './connection-owner.ts'

/** USER_HZ is 100 on x64 and arm64. */
const MS_PER_TICK = 10
const TCP_LISTEN = '0A'

const readText = (path: string): string | undefined => unlessThrown(() => readFileSync(path, 'utf8'))
/** The kernel clears as many bytes as are asked of a file in /proc/sys, and `readFileSync` asks for 256 kB. */
const line = Buffer.alloc(2048)

/** For the files of one short line that are read at every beat. */
function readLine(path: string): string | undefined {
  let fd: number | undefined
  try {
    fd = openSync(path, 'r')
    return line.toString('utf8', 0, readSync(fd, line, 0, line.length, 0))
  } catch {
    return undefined
  } finally {
    if (fd !== undefined) closeSync(fd)
  }
}

const readLink = (path: string): string | undefined => unlessThrown(() => readlinkSync(path))
const readPath = (link: string): string | undefined => readLink(link)?.replace(/ \(deleted\)$/, '')
const ownerOf = (folder: string): number | undefined => unlessThrown(() => statSync(folder).uid)

/** Epoch milliseconds. `btime` in /proc/stat would be up to a second off. */
const bootTime = (proc: string): number => Date.now() - Number.parseFloat(readText(`${proc}/uptime`) ?? '0') * 1000

function readStat(folder: string): Pick<Process, 'name' | 'ppid' | 'startStamp'> | undefined {
  const stat = readLine(`${folder}/stat`)
  if (!stat) return undefined
  // The name is in brackets, and may hold brackets and spaces itself.
  const nameEnd = stat.lastIndexOf(')')
  const fields = stat.slice(nameEnd + 2).split(' ', 20)
  if (fields[0] === 'Z' || fields[0] === 'X') return undefined
  return { name: stat.slice(stat.indexOf('(') + 1, nameEnd), ppid: Number(fields[1]), startStamp: fields[19] ?? '' }
}

export const startTime = (startStamp: string, bootedAt: number): number =>
  Math.round(bootedAt + Number(startStamp) * MS_PER_TICK)

const readArgv = (folder: string): string[] => shortArgv(readText(`${folder}/cmdline`)?.split('\0') ?? [])

function readVariables(folder: string, names: readonly string[]): Record<string, string> | undefined {
  const environ = unlessThrown(() => readFileSync(`${folder}/environ`))
  return environ && pickVariables(environ, names)
}

/** The link's own permissions tell how its file was opened. */
const isWritable = (link: string): boolean => Boolean(unlessThrown(() => lstatSync(link).mode & constants.S_IWUSR))

export function readDescriptors(folder: string, only?: 'writable'): string[] {
  const links = (unlessThrown(() => readdirSync(`${folder}/fd`)) ?? []).map((fd) => `${folder}/fd/${fd}`)
  return (only ? links.filter(isWritable) : links).flatMap((link) => readLink(link) ?? [])
}

function readListeningPorts(folder: string, descriptors: readonly string[]): number[] {
  const rows = ['tcp', 'tcp6'].flatMap((table) => readText(`${folder}/net/${table}`)?.split('\n') ?? [])
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => fields[3] === TCP_LISTEN && descriptors.includes(`socket:[${fields[9]}]`))
    .map((fields) => Number.parseInt(fields[1]?.split(':')[1] ?? '', 16))
}

export function procReader(root = '/proc', uid = process.getuid?.()): ProcessReader {
  const folder = (pid: number): string => `${root}/${pid}`
  let listed = { names: [] as string[], pids: new Set<number>() }
  let lastClient = 0
  return {
    pids() {
      const names = readdirSync(root)
      if (!Bun.deepEquals(names, listed.names))
        listed = { names, pids: new Set(names.map(Number).filter(Number.isInteger)) }
      return listed.pids
    },
    // The kernel counts its processes as the links of /proc (fs/proc/root.c). WSL 1 and gVisor do not tell the last pid.
    listStamp() {
      const lastPid = readLine(`${root}/sys/kernel/ns_last_pid`)
      return lastPid && `${lastPid} ${statSync(root).nlink}`
    },
    // An exec or a new title changes the name too.
    looksSame({ pid, name, ppid, startStamp }) {
      const stat = readStat(folder(pid))
      return stat?.name === name && stat.ppid === ppid && stat.startStamp === startStamp
    },
    read(pid) {
      const stat = ownerOf(folder(pid)) === uid ? readStat(folder(pid)) : undefined
      if (stat) return { ...stat, argv: readArgv(folder(pid)), executable: readPath(`${folder(pid)}/exe`) }
      return existsSync(folder(pid)) ? 'hidden' : undefined
    },
    startTime: (startStamp) => startTime(startStamp, bootTime(root)),
    // `exe` is the cheap test, but it is missing both for a zombie and for a live process that guards its memory, so
    // `stat` decides then.
    isRunning: (pid) => existsSync(`${folder(pid)}/exe`) || readStat(folder(pid)) !== undefined,
    isSuspended: (pid) => /\) T [^)]*$/.test(readLine(`${folder(pid)}/stat`) ?? ''),
    bytesWritten: (pid) => Number(/^write_bytes: (\d+)/m.exec(readText(`${folder(pid)}/io`) ?? '')?.[1] ?? 0),
    cwd: (pid) => readPath(`${folder(pid)}/cwd`),
    tty(pid) {
      const links = [0, 1, 2].map((fd) => readLink(`${folder(pid)}/fd/${fd}`))
      return links.find((link) => link && /^\/dev\/(pts\/|tty)\d+$/.test(link))
    },
    variables: (pid, names) => readVariables(folder(pid), names),
    held(pid, only) {
      const links = readDescriptors(folder(pid), only)
      return {
        files: links.filter((link) => link.startsWith('/')),
        sockets: links.filter((link) => link.startsWith('socket:')),
      }
    },
    listeningPorts: (pid, sockets = []) => readListeningPorts(folder(pid), sockets),
    // The kernel names only the socket, so its holder is looked for: first the last one, and then the youngest.
    clientPid(clientPort, serverPort) {
      const socket = clientSocket(clientPort, serverPort)
      if (!socket || socket.uid !== uid) return undefined
      const pids = [lastClient, ...[...this.pids()].reverse()]
      const found = pids.find(
        (pid) => ownerOf(folder(pid)) === uid && readDescriptors(folder(pid)).includes(socket.link),
      )
      lastClient = found ?? 0
      return found
    },
  }
}
