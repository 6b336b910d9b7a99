// An agent that has moved on to a format that we do not know must not look idle.
import { chmodSync } from 'node:fs'
import { describe, expect, test } from 'bun:test'
import { DRIVERS } from '../../lab/drivers.mjs'
import { agentWithId } from '../../src/agents/index.ts'
import { sourceStatus } from '../../src/history/queries.ts'
import { withVersions } from '../../src/history/versions.ts'
import { notUnderstoodLabel } from '../../src/ui/gist.ts'
import { ENGLISH } from '../../src/ui/i18n/english.ts'
import { scanned } from '../history/support.ts'
import { AgentDatabase } from '../support/database.ts'
import { StoredSession } from '../support/messages.ts'
import { World } from '../support/world.ts'

function start(world, npmPackage, program, version) {
  const folder = `lib/node_modules/${npmPackage}`
  world.write(`${folder}/package.json`, { name: npmPackage, version })
  world.table.start({ argv: [program], executable: world.path(`${folder}/bin/${program}`), cwd: '/srv/shop' })
  world.pass(1000)
}

async function scanOf(world, agent) {
  await scanned(world)
  return withVersions(
    (await sourceStatus(world.machine)).find((source) => source.agent === agent),
    world.machine,
  )
}

test('each agent names the newest version that the lab plays', () => {
  const drivers = Map.groupBy(Object.entries(DRIVERS), ([name, { id = name }]) => id)
  for (const [id, own] of drivers) {
    const newest = own
      .map(([, { version }]) => version)
      .sort(Bun.semver.order)
      .at(-1)
    expect([id, agentWithId(id).testedVersion]).toEqual([id, newest])
  }
})

describe.each([
  ['opencode', 'opencode-ai', '2.9.0', '.local/share/opencode/opencode.db'],
  ['kilo', '@kilocode/cli', '7.9.0', '.local/share/kilo/kilo.db'],
  ['zcode', 'zcode', '3.1.0', '.zcode/cli/db/db.sqlite'],
])('%s', (agent, npmPackage, agentVersion, path) => {
  function withOldSession() {
    const world = new World()
    const database = new AgentDatabase(world, path)
    database.run(
      'create table session (id primary key, parent_id, directory, title, version, time_created, time_updated)',
    )
    new StoredSession(database).begin().finish()
    world.pass(60_000)
    start(world, npmPackage, agent, agentVersion)
    return { world, database }
  }

  test.each(['session_v9', 'conversations'])('writes the table %s, and leaves the old ones behind', async (table) => {
    const { world, database } = withOldSession()
    database.run(`create table ${table} (id primary key, updated_at)`)
    expect(await world.snapshot()).toMatchObject({ sessions: [{ guessed: false }], health: [] })
    database.upsert(table, { id: 'new', updated_at: world.time })
    world.pass(1000)
    const versions = { agentVersion, testedVersion: agentWithId(agent).testedVersion }
    expect(await world.rows()).toMatchObject([{ state: 'ready', guessed: true, notUnderstood: true, ...versions }])
    expect(await scanOf(world, agent)).toMatchObject({ problems: [{ problem: 'database-altered' }], ...versions })
  })

  test('has a table that it has left behind, or one of other things', async () => {
    const { world, database } = withOldSession()
    for (const [table, at] of [
      ['session_v0', 1],
      ['session_share', world.time],
    ]) {
      database.run(`create table ${table} (id primary key, updated_at)`)
      database.upsert(table, { id: 'one', updated_at: at })
    }
    expect(await world.snapshot()).toMatchObject({ sessions: [{ guessed: false }], health: [] })
    expect(await scanOf(world, agent)).toMatchObject({ status: 'ok' })
  })
})

test('a log of unknown records marks its session, until a turn is understood', async () => {
  const world = new World()
  start(world, '@earendil-works/pi-coding-agent', 'pi', '1.99.0')
  const log = '.pi/agent/sessions/--srv-shop--/2026-03-02T10-00-01-000Z_s1.jsonl'
  const add = (record) => world.append(log, `${JSON.stringify({ timestamp: world.iso, ...record })}\n`)
  add({ type: 'session', version: 3, id: 's1', cwd: '/srv/shop' })
  expect(await world.rows()).toMatchObject([{ state: 'ready', guessed: false }])
  add({ type: 'turn.opened' })
  const [row] = await world.rows()
  expect(notUnderstoodLabel(row, ENGLISH)).toBe(
    `not understood, may not be idle · version 1.99.0 · tested up to ${agentWithId('pi').testedVersion}`,
  )
  add({ type: 'message', message: { role: 'user', content: 'Go on' } })
  expect((await world.rows()).map(({ state, notUnderstood }) => [state, notUnderstood])).toEqual([
    ['working', undefined],
  ])
})

test.each([
  ['99.0.0-linux-x64', '99.0.0', 'problems'],
  ['0.999.0', undefined, 'ok'],
])('a new major version may write anywhere: %s', async (version, agentVersion, status) => {
  const world = new World()
  world.write('.codex/version.json', {})
  start(world, '@openai/codex', 'codex', version)
  world.pass(10_000)
  expect((await world.rows()).map((row) => row.agentVersion)).toEqual([agentVersion])
  expect(await scanOf(world, 'codex')).toMatchObject({ status })
})

test.each([
  ['codex', 'codex', '@openai/codex', '.codex'],
  ['deepseek', 'dsh', '@deepseek-ai/dsh', '.dsh'],
])('a scan finds the installed version of %s by its program, %s', async (agent, program, npmPackage, root) => {
  const world = new World()
  const folder = `lib/node_modules/${npmPackage}`
  world.write(`${root}/.keep`, '')
  world.write(`${folder}/package.json`, { name: npmPackage, version: '99.0.0' })
  for (const name of [program, `${program}.exe`]) {
    world.write(`${folder}/bin/${name}`, '')
    chmodSync(world.path(`${folder}/bin/${name}`), 0o755)
  }
  world.machine.variables = { ...world.machine.variables, PATH: world.path(`${folder}/bin`) }
  expect(await scanOf(world, agent)).toMatchObject({ status: 'problems', agentVersion: '99.0.0' })
})
