// The background app: one process that joins the monitor to tray, light, alerts, page and history.
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { version } from '../../package.json'
import { AGENTS } from '../agents/index.ts'
import type { Row } from '../core/snapshot.ts'
import { messageOf } from '../core/values.ts'
import { newsOf, startLive } from '../engine/live.ts'
import { keepIndexCurrent } from '../history/keep-current.ts'
import { processKey } from '../os/processes.ts'
import { appFolder, type AppInfo, bundlesFolder, lockPath, pidPath, type Requests } from '../os/self/control-client.ts'
import type { System } from '../os/system.ts'
import { withTimeLimit } from '../os/time-limit.ts'
import type { Machine } from '../toolkit/machine.ts'
import { startAlerts } from '../ui/alerts/alerts.ts'
import { startLight } from '../ui/desktop/light.ts'
import type { EditorRequests } from '../ui/editor/protocol.ts'
import { userLanguage } from '../ui/i18n/user-language.ts'
import { hasFocus } from '../ui/jump/jump.ts'
import { HookSwitches, Updates } from './child-commands.ts'
import { nextSnapshot, serveControl } from './control-server.ts'
import { keepRecords } from './keep-records.ts'
import { renewLaunchers } from './launch.ts'
import { type Logger, openLog } from './log.ts'
import { preferences as preferencesOf } from './preferences.ts'
import { realBackend } from './server/real-backend.ts'
import { Page } from './server/server.ts'
import { Tray } from './tray.ts'

type Part = { stop(): unknown }

/** Lets the answer to `whosup stop`, or to a click on Quit, go out first. */
const REPLY_MS = 20
const STOP_TIMEOUT_MS = 1000

/** Ends the app's parts, and then the process, on a signal or when told to. An uncaught error is only logged. */
class Lifetime {
  readonly #parts: Part[] = []
  readonly #log: Logger
  #isEnding = false

  constructor(log: Logger) {
    this.#log = log
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => this.end())
    const onFault = (error: unknown): void => log(`fault: ${(error as Error | undefined)?.stack ?? messageOf(error)}`)
    process.on('uncaughtException', onFault).on('unhandledRejection', onFault)
  }

  own<Own extends Part>(part: Own): Own {
    this.#parts.push(part)
    return part
  }

  end(): void {
    if (!this.#isEnding) setTimeout(() => void this.#stopAll(), REPLY_MS)
    this.#isEnding = true
  }

  async #stopAll(): Promise<void> {
    const stops = Promise.allSettled(this.#parts.map(async (part) => await part.stop()))
    await withTimeLimit(stops, STOP_TIMEOUT_MS)
    this.#log('stopped')
    process.exit(0)
  }
}

const NO_DESKTOP = 'There is no desktop here, so there is no tray and no light.'
const HOST_ADVICE =
  process.platform === 'linux'
    ? ' GNOME needs the extension AppIndicator: https://extensions.gnome.org/extension/615/'
    : ''
const NO_HOST = `No panel shows tray icons yet; the icon appears when one does.${HOST_ADVICE}`
const SLOW_TRAY = 'The tray has not answered yet.'
/** The command that started the app is waiting, and a tray that hangs must not make the start look failed. */
const TRAY_PATIENCE_MS = 5000

async function openTray(tray: Tray, system: System): Promise<string[]> {
  if (!system.desktopSession()) return [NO_DESKTOP]
  try {
    await tray.open(system)
    return tray.isHosted ? [] : [NO_HOST]
  } catch (error) {
    return [`There is no tray, because ${messageOf(error)}.`]
  }
}

async function jumpAdvice(system: System, { variables }: Machine): Promise<string[]> {
  // Only Wayland hides windows, and the code that asks would cost memory elsewhere.
  const missing = variables.WAYLAND_DISPLAY && (await (await system.windows(variables)).missingExtension?.())
  return missing ? [`GNOME needs the extension ${missing.name} to jump to a session's window: ${missing.url}`] : []
}

async function startParts(machine: Machine, system: System, log: Logger, debugPath?: string): Promise<AppInfo> {
  const lockFile = (): number | undefined => statSync(lockPath(machine.dataFolder), { throwIfNoEntry: false })?.ino
  const locked = lockFile()
  const holdsLock = (): boolean => lockFile() === locked
  const life = new Lifetime(log)
  const live = life.own(await startLive(AGENTS, machine))
  const language = await userLanguage(live.settings(), machine.variables)
  const news = newsOf(live)
  const records = life.own(keepRecords(news, machine, log, live.monitor.unsaved, holdsLock))
  function quit(): void {
    records.stop(true)
    life.end()
  }
  const jump = ({ agent, id }: Row): Promise<void> => tray.act({ do: 'jump', agent, id })
  const callers = { live: news, machine, system, log, jump }
  const light = life.own(startLight(callers))
  const alerts = life.own(startAlerts({ ...callers, hasFocus: (row) => hasFocus(row, machine, system) }))
  life.own(keepIndexCurrent(live, machine, log, { onScanOfAll: () => lightenIn(AFTER_SCAN_MS, system) }))

  const hooks = new HookSwitches(machine)
  const preferences = preferencesOf(machine, live, { hooks, sendTest: () => alerts.sendTest() })
  const page = life.own(
    new Page({ ...realBackend(live, machine, system), preferences, isAppMissing: undefined }, system),
  )
  page.start()
  const updates: Updates = new Updates(machine, () => tray.draw())
  const tray = new Tray({ live: news, machine, system, alerts, page, preferences, hooks, updates, quit, log }, language)

  const failureOf = (what: string) => (error: unknown) => log(`${what}: ${messageOf(error)}`)
  hooks.repair().catch(failureOf("the hooks' program"))
  let notes = [SLOW_TRAY]
  const opened = Promise.all([openTray(tray, system), jumpAdvice(system, machine)]).then((found) =>
    (notes = found.flat()).forEach(log),
  )
  await withTimeLimit(opened, TRAY_PATIENCE_MS)
  await renewLaunchers(machine, system).catch(failureOf('the desktop entries'))
  const desktop = system.desktopSession()
  const info = (): AppInfo => ({ pid: process.pid, version, url: page.url, desktop, hasTray: tray.isHosted, notes })

  if (debugPath) {
    const { keepInFile } = await import('./debug-ui.ts')
    keepInFile(debugPath, () => ({
      tray: { visible: tray.isHosted, ...tray.view },
      light: light.shown(),
      notifications: alerts.shown(),
    }))
  }
  const editor = async (): Promise<EditorRequests> =>
    (await import('../ui/editor/requests.ts')).editorRequests(news, machine, system)
  const requests: Requests & EditorRequests = {
    info,
    snapshot: () => live.snapshot(),
    nextSnapshot: (stamp) => nextSnapshot(live, stamp),
    acknowledge: (session) => live.acknowledge(session),
    readMarks() {
      live.readMarks()
      return null
    },
    show: (view) => page.open(view).finally(() => tray.draw()),
    nextCalls: async (stamp) => (await editor()).nextCalls(stamp),
    jumpToNext: async () => (await editor()).jumpToNext(),
    hasUnseenIn: async (shell) => (await editor()).hasUnseenIn(shell),
    markSeenIn: async (shell) => (await editor()).markSeenIn(shell),
    stop() {
      quit()
      return process.pid
    },
  }
  life.own(await serveControl(machine.dataFolder, requests, holdsLock, () => life.end()))
  return info()
}

/** So long after the start has ended, the code that only starting needs can be dropped. The second time frees another 0.7 MB. */
const AFTER_START_MS = [10_000, 25_000]
/** A long history's first scan may end after those. This wait lets the monitor read the scan's usage figures first. */
const AFTER_SCAN_MS = 2000
/** For the code that a page or a jump has used meanwhile. */
const RELEASE_EVERY_MS = 600_000
/** Shrinking is done once the app is idle, and uses code of its own. */
const SHRINKS_WITHIN_MS = 1000

/** It fails in the executable, which runs without the JIT. */
const releasePages = (system: System): void => void system.releaseProgramPages?.().catch(() => {})

/** At rest no full collection would come by itself. */
function lightenIn(ms: number, system: System): void {
  setTimeout(Bun.shrink, ms).unref()
  setTimeout(releasePages, ms + SHRINKS_WITHIN_MS, system).unref()
}

function removeOtherBundles(folder: string): void {
  const others = existsSync(folder) ? readdirSync(folder).filter((name) => name !== basename(dirname(Bun.main))) : []
  for (const name of others) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 })
}

/** Lets `whosup stop` find an app that does not answer. On a full disk the app runs without it. */
function notePid({ dataFolder, table }: Machine, log: Logger): void {
  const own = table.get(process.pid)
  try {
    if (own) writeFileSync(pidPath(dataFolder), processKey(own))
  } catch (error) {
    log(messageOf(error))
  }
}

/** Gives nothing if another process is the app already. */
export async function runApp(machine: Machine, system: System, debugPath?: string): Promise<AppInfo | undefined> {
  const folder = appFolder(machine.dataFolder)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  chmodSync(folder, 0o700)
  await system.keepPrivate?.(folder)
  const log = openLog(machine.dataFolder)
  try {
    if (!(await system.lockForLife(lockPath(machine.dataFolder)))) return undefined
    log(`whosup ${version} started as process ${process.pid}`)
    notePid(machine, log)
    Object.assign(process.env, await system.loginVariables?.(process.env))
    removeOtherBundles(bundlesFolder(machine.dataFolder))
    const info = await startParts(machine, system, log, debugPath)
    for (const ms of AFTER_START_MS) lightenIn(ms, system)
    setInterval(releasePages, RELEASE_EVERY_MS, system).unref()
    return info
  } catch (error) {
    log(`it could not start: ${messageOf(error)}`)
    // The parts that did start would keep this process, and its lock.
    setImmediate(() => process.exit(1))
    throw error
  }
}
