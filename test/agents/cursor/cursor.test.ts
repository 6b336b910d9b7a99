import { expect, test } from 'bun:test'
import { cursor } from '../../../src/agents/cursor/agent.ts'
import { HookedHome } from '../../hooks/hooked-home.ts'
import { HookedProcess } from '../../hooks/hooked-process.ts'
import { jsonLines } from '../../support/scratch.ts'
import { World } from '../../support/world.ts'

const MINUTE = 60_000
const CLI = ['node', '/home/dev/.local/share/cursor-agent/versions/2026.07/index.js']
const GATES = `preToolUse beforeShellExecution beforeMCPExecution beforeReadFile beforeTabFileRead subagentStart`.split(
  ' ',
)

function open(world = new World(), id = 'c1', argv = ['/usr/share/cursor/cursor']) {
  const common = { conversation_id: id, generation_id: 'g1', cursor_version: '3.1', workspace_roots: ['/srv/my.shop'] }
  return { world, editor: new HookedProcess(world, 'cursor', argv, { ...common, model: 'large' }) }
}

async function working(...args) {
  const opened = open(...args)
  expect(await opened.editor.fire('beforeSubmitPrompt')).toBe('{"continue":true}')
  return opened
}

test('no permission gate is registered', () => {
  const home = new HookedHome()
  home.hooks('install', 'cursor')
  const events = Object.keys(home.commands('cursor'))
  expect(events).toContain('beforeSubmitPrompt')
  expect(events.filter((event) => GATES.includes(event))).toEqual([])
})

test('a running editor shows nothing, an opened chat lights nothing, and a prompt starts a turn', async () => {
  const { world, editor } = open()
  expect(await world.rows()).toEqual([])
  for (const event of ['sessionStart', 'afterAgentThought', 'postToolUse']) {
    expect(await editor.fire(event)).toBe('{}')
    expect(await world.rows()).toMatchObject([{ state: 'ready', unseen: false }])
  }
  await editor.fire('beforeSubmitPrompt')
  expect(await world.rows()).toMatchObject([
    { agent: 'cursor', id: 'c1', state: 'working', project: 'my.shop', model: 'large', pid: editor.process.pid },
  ])
})

test.each([
  ['completed', { state: 'ready', outcome: 'done' }],
  ['aborted', { state: 'ready', outcome: 'interrupted' }],
  ['error', { state: 'error' }],
])('a stop that is %s ends working, and no late event relights it', async (status, row) => {
  const { world, editor } = await working()
  await editor.fire('stop', { status })
  expect(await world.rows()).toMatchObject([row])
  await editor.fire('afterAgentThought')
  await editor.fire('postToolUse', { permission: 'ask' })
  await editor.fire('beforeSubmitPrompt', { agoMs: 450 })
  expect(await world.rows()).toMatchObject([row])
  await editor.fire('beforeSubmitPrompt', { generation_id: 'g2' })
  await editor.fire('stop', { status })
  expect(await world.states()).toEqual(['working'])
})

test('only an explicit sign is a wait, never a tool call or its failure', async () => {
  const { world, editor } = await working()
  for (const event of [...GATES, 'postToolUse', 'postToolUseFailure'])
    await editor.fire(event, { sandbox: false, tool_input: { permission: 'ask' } })
  world.pass(MINUTE)
  expect(await world.states()).toEqual(['working'])
  await editor.fire('beforeShellExecution', { approval_required: true })
  expect(await world.states()).toEqual(['approval'])
  await editor.fire('postToolUse')
  expect(await world.states()).toEqual(['working'])
})

test('sessionEnd removes its own conversation, for good', async () => {
  const { world, editor } = await working()
  await editor.fire('beforeSubmitPrompt', { conversation_id: 'c2' })
  await editor.fire('sessionEnd')
  await editor.fire('afterAgentThought')
  expect(await world.rows()).toMatchObject([{ id: 'c2' }])
})

test("closing Cursor leaves Codex, and Cursor's command line, alone", async () => {
  const { world, editor } = await working()
  await working(world, 'c2', CLI)
  await new HookedProcess(world, 'codex', ['codex'], { session_id: 't1' }).fire('UserPromptSubmit')
  expect(await world.states()).toEqual(['working', 'working', 'working'])
  editor.exit()
  const { sessions } = await world.snapshot()
  expect(Object.fromEntries(sessions.map(({ id, state }) => [id, state]))).toEqual({
    c1: 'stopped',
    c2: 'working',
    t1: 'working',
  })
})

test('a thought renews a turn, which otherwise expires by itself', async () => {
  const { world, editor } = await working()
  world.pass(29 * MINUTE)
  await editor.fire('afterAgentThought')
  world.pass(29 * MINUTE)
  expect(await world.states()).toEqual(['working'])
  world.pass(2 * MINUTE)
  expect(await world.rows()).toMatchObject([{ state: 'ready', evidence: 'timer' }])
  world.pass(30 * MINUTE)
  expect(await world.rows()).toEqual([])
})

test("Claude Code's hooks, run by Cursor beside its own, make one row", async () => {
  const { world, editor } = await working()
  editor.provider = 'claude'
  await editor.fire('UserPromptSubmit')
  expect(await world.rows()).toMatchObject([{ agent: 'cursor', state: 'working' }])
  await editor.fire('Stop', { status: 'aborted' })
  expect(await world.rows()).toMatchObject([{ agent: 'cursor', outcome: 'interrupted' }])
})

test('compaction tells the context', async () => {
  const { world, editor } = await working()
  await editor.fire('preCompact', { context_tokens: 180_000, context_window_size: 200_000 })
  expect(await world.rows()).toMatchObject([{ activity: 'compacting', context: { used: 180_000, limit: 200_000 } }])
})

const QUERY = '<user_query>\nsort the menu\n</user_query>'
const FOLDER = '.cursor/projects/srv-my-shop/agent-transcripts'
test.each([
  [
    `${FOLDER}/c1/c1.jsonl`,
    `cut\n${jsonLines({ role: 'user', message: { content: [{ type: 'text', text: QUERY }] } })}`,
  ],
  [`${FOLDER}/c1.txt`, `user:\n${QUERY}\nassistant:\nDone`],
  [`.cursor/chats/${Bun.MD5.hash('/srv/my.shop', 'hex')}/c1/meta.json`, { title: 'sort the menu' }],
])('%s gives the title, once it is written', async (path, content) => {
  const { world } = await working()
  world.write('.cursor/hooks.json', {})
  expect((await world.rows())[0].title).toBeUndefined()
  world.write(path, content)
  expect(await world.snapshot()).toMatchObject({ sessions: [{ title: 'sort the menu' }], health: [] })
})

test('the title follows a transcript that is rewritten, and stands while that is empty', async () => {
  const { world } = await working()
  const titles = []
  for (const content of ['user:\nsort the menu', 'user:\nfix it', '', 'user:\nadd a footer to every page']) {
    world.write(`${FOLDER}/c1.txt`, content)
    titles.push((await world.rows())[0].title)
  }
  expect(titles).toEqual(['sort the menu', 'fix it', 'fix it', 'add a footer to every page'])
})

test.each([
  [['/Applications/Cursor.app/Contents/Frameworks/Cursor Helper (Plugin)'], true],
  [['C:\\Programs\\cursor\\Cursor.exe'], true],
  [['/home/dev/.cursor-server/bin/1a2b/node', 'server-main.js'], true],
  [CLI, true],
  [['agent'], false],
  [['vim', '/home/dev/.cursor/hooks.json'], false],
])('%j is Cursor: %j', (argv, isCursor) => {
  expect(cursor.isEditor({ name: 'main', argv })).toBe(isCursor)
})
