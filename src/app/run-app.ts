import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { version } from '../../package.json'
import type { Machine } from '../live/machine.ts'
import type { System } from '../os/system.ts'
import { messageOf } from '../sources/errors.ts'
import { startParts } from './app.ts'
import { type AppInfo, appFolder, bundlesFolder } from './control-client.ts'
import { openLog } from './log.ts'

/** By then, the code that only starting needs can be dropped: half a megabyte. */
const STARTED_AFTER_MS = 10_000

function removeOtherBundles(folder: string): void {
  const others = existsSync(folder) ? readdirSync(folder).filter((name) => name !== basename(dirname(Bun.main))) : []
  for (const name of others) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 })
}

/** Gives nothing if another process is the app already. */
export async function runApp(machine: Machine, system: System, debugPath?: string): Promise<AppInfo | undefined> {
  const folder = appFolder(machine.dataFolder)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  chmodSync(folder, 0o700)
  await system.keepPrivate?.(folder)
  const log = openLog(machine.dataFolder)
  try {
    if (!(await system.lockForLife(join(folder, 'lock')))) return undefined
    log(`whosup ${version} started as process ${process.pid}`)
    removeOtherBundles(bundlesFolder(machine.dataFolder))
    setTimeout(Bun.shrink, STARTED_AFTER_MS).unref()
    return await startParts(machine, system, log, debugPath)
  } catch (error) {
    log(`it could not start: ${messageOf(error)}`)
    // The parts that did start would keep this process, and its lock.
    setImmediate(() => process.exit(1))
    throw error
  }
}
