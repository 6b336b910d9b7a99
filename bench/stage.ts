// whosup as its launcher starts it, in a scratch home folder, where it sees only the processes that are started here.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { ISOLATION } from '../bin/bun.cjs'
import { runtimeVariables } from '../bin/runtime.cjs'
import { unlessThrown } from '../src/core/values.ts'
import { askApp } from '../src/os/self/control-client.ts'
import { Desktop } from '../test-system/support/desktop.ts'
import { Cli, ENTRY } from '../test/support/cli.ts'
import { jsonLines, until } from '../test/support/scratch.ts'
import { percentile } from './figures.ts'
import { fillHome } from './history-home.ts'
import { usageOf } from './usage.ts'

const IS_LINUX = process.platform === 'linux'
const OTHER_PROCESSES = IS_LINUX ? 400 : 0
const WARM_UP_MS = 30_000
/** A long history's first scan may outlast the warm-up, and the app is at rest only some time after it. */
const AFTER_LAST_CHILD_MS = 20_000
const LAST_SECONDS = 15
const LAUNCHER = join(import.meta.dir, '../scripts/bun.cjs')

const hasChild = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8') !== ''
const variablesOf = (cli, args) => ({ ...cli.env, ...runtimeVariables(process.platform, args) })

export function timed(command, env) {
  const startedAt = performance.now()
  const { stdout, success } = Bun.spawnSync(command, { env, stderr: 'inherit' })
  if (!success) throw new Error(`${command.join(' ')} failed`)
  return { seconds: (performance.now() - startedAt) / 1000, output: stdout.toString() }
}

const SAMPLE_EVERY_MS = 50

/** Also takes the CPU time and the peak memory of the command and its children together. */
export async function weighed(command, env) {
  const startedAt = performance.now()
  const child = Bun.spawn(command, { env, stderr: 'inherit' })
  let megabytes = 0
  const sampling = setInterval(() => {
    const now = IS_LINUX && unlessThrown(() => usageOf(child.pid))
    if (now) megabytes = Math.max(megabytes, now.megabytes)
  }, SAMPLE_EVERY_MS)
  const [output, status] = await Promise.all([child.stdout.text(), child.exited])
  clearInterval(sampling)
  if (status !== 0) throw new Error(`${command.join(' ')} failed`)
  const cpuSeconds = Number(child.resourceUsage().cpuTime.total) / 1e6
  return { seconds: (performance.now() - startedAt) / 1000, cpuSeconds, megabytes, output }
}

export const weighedWhosup = (cli, ...args) =>
  weighed(['node', LAUNCHER, ...ISOLATION, ENTRY, ...args], variablesOf(cli, args))

/** With Node's start, as a user has it. */
export const timedWhosup = (cli, ...args) =>
  timed(['node', LAUNCHER, ...ISOLATION, ENTRY, ...args], variablesOf(cli, args))

/** A Claude Code session of the generated history, held by a process that does nothing. */
async function liveSession(cli, { id, cwd, path }) {
  mkdirSync(cwd, { recursive: true })
  const { pid, startStamp: procStart } = await cli.processes.standIn('claude', { HOME: cli.home }, cwd)
  const identity = { pid, procStart, sessionId: id, cwd, version: '2.1.358' }
  return {
    setStatus: (status) =>
      cli.write(`.claude/sessions/${pid}.json`, { ...identity, status, statusUpdatedAt: Date.now() }),
    write(length) {
      const message = {
        id: crypto.randomUUID(),
        role: 'assistant',
        model: 'claude-sonnet-4-5',
        usage: { input_tokens: 10, cache_read_input_tokens: 20_000, output_tokens: 500 },
        content: [{ type: 'text', text: 'x'.repeat(length) }],
      }
      appendFileSync(path, jsonLines({ type: 'assistant', cwd, timestamp: new Date().toISOString(), message }))
    },
  }
}

export class Stage {
  /** On Linux it has a desktop of its own. The largest log is among the live ones. */
  static async set({ sessions, megabytes, live }) {
    const desktop = IS_LINUX ? await Desktop.start() : undefined
    const cli = desktop?.cli ?? new Cli()
    const claudes = fillHome(cli.home, sessions, megabytes).filter(({ agent }) => agent === 'claude')
    await Promise.all(Array.from({ length: OTHER_PROCESSES }, () => cli.processes.standIn('idler')))
    const started = await Promise.all(claudes.slice(0, live).map((each) => liveSession(cli, each)))
    for (const session of started) session.setStatus('idle')
    timedWhosup(cli, 'scan')
    return Object.assign(new Stage(), { cli, sessions: started, dataFolder: cli.path('.local/share/whosup') })
  }

  ask(...request) {
    return askApp(this.dataFolder, ...request)
  }

  async expectAll(state) {
    const rows = (await this.ask('snapshot')).sessions.filter((row) => row.state === state && row.title)
    if (rows.length !== this.sessions.length) throw new Error(`${rows.length} sessions are ${state}`)
  }

  /** Runs `work` once the app has settled, with tray, light and server on. */
  async withApp(work) {
    const options = { env: variablesOf(this.cli), cwd: this.cli.home, stdio: ['ignore', 'ignore', 'inherit'] }
    const app = (this.app = spawn(process.execPath, [...ISOLATION, ENTRY, 'tray', '--foreground'], options))
    const exited = once(app, 'exit')
    try {
      await until(() => this.ask('info'), 60_000)
      for (let end = performance.now() + WARM_UP_MS; performance.now() < end; await Bun.sleep(500))
        if (IS_LINUX && hasChild(app.pid)) end = Math.max(end, performance.now() + AFTER_LAST_CHILD_MS)
      const { hasTray, url } = await this.ask('info')
      if (!url || (IS_LINUX && !hasTray)) throw new Error('the app has no server, or no tray')
      return await work()
    } finally {
      if (!(await this.ask('stop'))) app.kill()
      await exited
    }
  }

  /** What it used in so many seconds. Memory is the median of the last ones, since a child may be there for a moment. */
  async measure(seconds, everySecond) {
    const [before, began, beganAt] = [usageOf(this.app.pid), performance.now(), Date.now()]
    const sizes = []
    for (let second = 0; second < seconds; second++) {
      await Promise.all([Bun.sleep(1000), everySecond?.(second)])
      if (seconds - second <= LAST_SECONDS) sizes.push(usageOf(this.app.pid).megabytes)
    }
    const after = usageOf(this.app.pid)
    return {
      ...after,
      megabytes: percentile(sizes, 50),
      cpuPercent: (100 * (after.cpuMs - before.cpuMs)) / (performance.now() - began),
      read: after.read - before.read,
      written: IS_LINUX ? after.written - before.written : this.#sizeOfFilesWrittenSince(beganAt),
    }
  }

  #sizeOfFilesWrittenSince(time) {
    const paths = [...new Bun.Glob('**').scanSync({ cwd: this.dataFolder, absolute: true, dot: true })]
    return paths.map((path) => statSync(path)).reduce((sum, { size, mtimeMs }) => sum + (mtimeMs > time ? size : 0), 0)
  }
}
