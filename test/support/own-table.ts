import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { CachingTable, loadReader } from '../../src/os/caching-table.ts'
import { procReader } from '../../src/os/linux/process-reader.ts'

/** A folder that was changed just now may be changed again with the same time. */
const SETTLED_MS = 100

/** Makes this system's real tables, narrowed to the pids that have an entry in `root`. See OwnProcesses. */
export async function ownTables(root) {
  if (process.platform === 'linux') {
    // The list changes with the system's, and also when a process is given its entry.
    const system = procReader()
    function listStamp() {
      const { mtimeMs } = statSync(root)
      return Date.now() - mtimeMs > SETTLED_MS ? system.listStamp()?.concat(` ${mtimeMs}`) : undefined
    }
    return () => new CachingTable({ ...procReader(root), listStamp })
  }
  const reader = await loadReader()
  const isOwn = (pid) => existsSync(join(root, String(pid)))
  return () =>
    new CachingTable({
      ...reader,
      pids: () => new Set([...reader.pids()].filter(isOwn)),
      read: (pid) => (isOwn(pid) ? reader.read(pid) : undefined),
    })
}
