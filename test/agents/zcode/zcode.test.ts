import { resolve } from 'node:path'
import { expect, test } from 'bun:test'
import { AgentDatabase } from '../../support/database.ts'
import { StoredSession } from '../../support/messages.ts'
import { World } from '../../support/world.ts'

const APP = '/Applications/ZCode.app/Contents/MacOS/ZCode'
const FOLDER = resolve('/srv/shop')
const NEWER_COLUMNS = ', title_source, time_archived, parent_id, task_type default interactive'

function setUp(path = '.zcode/cli/db/db.sqlite', columns = NEWER_COLUMNS) {
  const world = new World()
  const database = new AgentDatabase(world, path)
  database.run(`create table session (id primary key, directory, title, time_created, time_updated ${columns})`)
  function start(argv = ['zcode'], described = {}) {
    world.pass(100)
    return world.table.start({ argv, cwd: FOLDER, ...described })
  }
  return {
    world,
    database,
    start,
    session: (row) => new StoredSession(database, { directory: FOLDER, ...row }).begin(),
  }
}

test('a turn from its prompt to its end', async () => {
  const { world, start, session } = setUp()
  const { pid } = start(['zcode', '--mode', 'yolo'])
  expect(await world.rows()).toMatchObject([{ id: `pid-${pid}`, state: 'ready' }])
  const stored = session({ title_source: 'first_input' })
  const bash = stored.call('Bash', { command: 'make' })
  expect(await world.rows()).toMatchObject([
    { id: stored.id, pid, activity: 'tool', tool: { summary: 'make' }, titleIsPrompt: true, autoApprove: true },
  ])
  bash({ status: 'completed' })
  stored.finish({ finish: 'tool-calls' })
  world.pass(5000)
  expect(await world.rows()).toMatchObject([{ state: 'working', activity: 'thinking' }])
  stored.reply().finish().prompt({ visibility: 'model-only' }).update({ title: 'Invoices', title_source: 'generated' })
  expect(await world.rows()).toMatchObject([
    { state: 'ready', outcome: 'done', title: 'Invoices', model: 'large', context: { used: 24_120 } },
  ])
})

test.each([
  ['APIError', { state: 'error' }],
  ['AbortError', { state: 'ready', outcome: 'interrupted' }],
])('a reply that ends in %s', async (name, expected) => {
  const { world, start, session } = setUp()
  start()
  session().finish({ error: { name } })
  expect(await world.rows()).toMatchObject([expected])
})

test('a fork is a session of its own, and a sub-agent is not', async () => {
  const { world, start, session } = setUp()
  start()
  const first = session().finish()
  const fork = session({ parent_id: first.id, task_type: 'fork' })
  session({ parent_id: fork.id, task_type: 'subagent_child' }).call('AskUserQuestion')
  expect(await world.rows()).toMatchObject([
    { id: fork.id, parentId: undefined, state: 'question' },
    { parentId: fork.id },
  ])
})

test.each([[(id) => ['--resume', id]], [() => ['--continue', '--cwd', FOLDER]]])(
  'what a crash left open is ready once resumed (%#)',
  async (args) => {
    const { world, start, session } = setUp()
    const stored = session()
    stored.call('Bash')
    start(['zcode', ...args(stored.id)], { cwd: '/' })
    expect(await world.rows()).toMatchObject([{ id: stored.id, state: 'ready' }])
  },
)

test("the desktop app's tasks merge with sessions, and are not a terminal's", async () => {
  const { world, start, session } = setUp()
  start([APP])
  const host = start([APP, '/opt/zcode.cjs', 'app-server'])
  const terminal = start()
  const index = new AgentDatabase(world, '.zcode/v2/tasks-index.sqlite')
  index.run(
    'create table tasks (task_id, workspace_path, title, task_status, created_at, updated_at, archived, deleted)',
  )
  const task = (id, status, deleted = 0) =>
    index.run(
      "insert into tasks values (?, '/srv/shop', 'Task', ?, ?, ?, 0, ?)",
      id,
      status,
      world.time,
      world.time,
      deleted,
    )
  const stored = session({ title_source: 'default' }).finish({ error: { name: 'APIError' } })
  task(stored.id, 'running')
  task('index only', 'running')
  task('deleted', 'running', 1)
  expect(await world.rows()).toMatchObject([
    { id: stored.id, state: 'error', pid: host.pid, title: 'Task', app: 'ZCode desktop' },
    { id: 'index only', state: 'working', pid: host.pid },
    { id: `pid-${terminal.pid}` },
  ])
  expect((await world.snapshot()).health).toEqual([])
})

test.each(['ZCODE_SESSION_DB_PATH', 'ZCODE_SESSION_DB', 'storage.sessionDbPath'])(
  'a database moved by %s',
  async (name) => {
    const { world, start, session } = setUp('elsewhere/z.sqlite')
    if (name.includes('.'))
      world.write('.zcode/cli/config.json', { storage: { sessionDbPath: '~/elsewhere/z.sqlite' } })
    start(['zcode'], { env: { [name]: world.path('elsewhere/z.sqlite') } })
    session()
    expect(await world.states()).toEqual(['working'])
  },
)

test('an older layout is read, and an unknown one is counted', async () => {
  const { world, database, start, session } = setUp(undefined, '')
  start(['zcode-cli'])
  session().call('Bash')
  database.run('alter table part drop time_updated')
  expect(await world.snapshot()).toMatchObject({ sessions: [{ activity: 'tool' }], health: [] })
  database.run('alter table message rename to turn')
  world.pass(2000)
  expect((await world.snapshot()).health).toEqual([{ agent: 'zcode', problem: 'database-altered', count: 1 }])
})
