// What a scan of DeepSeek Harness desktop costs.
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { deepseek } from '../src/agents/deepseek/agent.ts'
import { Monitor } from '../src/engine/monitor.ts'
import { cacheRecord, desktopArgv } from '../test/agents/deepseek/desktop-app.ts'
import { FakeTable } from '../test/support/fake-table.ts'
import { cpuMs, figure, percentile } from './figures.ts'

const SESSIONS = 100
const SCANS = 301
const SCAN_EVERY_MS = 2000

const home = realpathSync(mkdtempSync(join(tmpdir(), 'whosup-bench-')))
let now = Date.now()

function put(write, relative, content) {
  const path = join(home, '.dsh', relative)
  mkdirSync(dirname(path), { recursive: true })
  write(path, content)
}

function save(id, ...records) {
  const frame = zstdCompressSync(records.map((record) => `${JSON.stringify({ time: now, ...record })}\n`).join(''))
  put(appendFileSync, `sessions/--srv-shop--/${id}/session.v4.jsonl.zstd`, frame)
  const cached = JSON.stringify({ version: 7, record: cacheRecord(now) })
  put(writeFileSync, `storages/session_projcache/sessions/${id}.json`, cached)
}

const TURN = [{ type: 'turn/start' }, { type: 'turn/end', data: { reason: { kind: 'completed' } } }]

/** The whole scan, with verdicts. */
async function measure(name, monitor, budgetMs, change) {
  const times = []
  for (let scan = 0; scan < SCANS; scan++) {
    now += SCAN_EVERY_MS
    change?.()
    const start = cpuMs()
    await monitor.scan('stat')
    times.push(cpuMs() - start)
  }
  const { sessions, health } = monitor.snapshot()
  if (sessions.length !== SESSIONS || health.length > 0) throw new Error('the scan did not find what was written')
  figure(`CPU for a scan of ${name}, median`, percentile(times, 50), 'ms', budgetMs)
}

try {
  const ids = Array.from({ length: SESSIONS }, (_, index) => `session-${index}`)
  for (const id of ids) save(id, { type: 'session', version: 4, id, createdAt: now, cwd: '/srv/shop' }, ...TURN)
  put(writeFileSync, 'storages/workspace.json', JSON.stringify({ tables: { workspaces: { a: { sessionIds: ids } } } }))

  await Bun.sleep(50)
  now = Date.now()
  const table = new FakeTable(home, () => now)
  table.start({ argv: desktopArgv(join(home, '.dsh/profiles/desktop')) })
  await Bun.sleep(50)
  const machine = {
    home,
    table,
    variables: {},
    settingsPath: join(home, 'config.json'),
    dataFolder: join(home, 'data'),
    now: () => now,
  }
  const monitor = new Monitor([deepseek], machine, { wake() {} })

  await measure(`${SESSIONS} sessions, unchanged`, monitor, 3)
  await measure(`${SESSIONS}, one changed`, monitor, 15, () => save(ids[0], ...TURN))
  for (const id of ids) save(id, ...TURN)
  await measure(`${SESSIONS}, every log followed`, monitor)
  monitor.close()
} finally {
  rmSync(home, { recursive: true })
}
