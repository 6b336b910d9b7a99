// A change runs only the work that it bears on.
import { describe, expect, test } from 'bun:test'
import { AGENTS } from '../../src/agents/index.ts'
import { IDLE_PER_TURN } from '../../src/engine/agent-scanner.ts'
import { ClaudeSession } from '../agents/claude/session.ts'
import { CodexThread } from '../agents/codex/thread.ts'
import { Conversation, startDesktop } from '../agents/deepseek/conversation.ts'
import { GeminiChat, startGemini } from '../agents/gemini/session.ts'
import { World } from '../support/world.ts'

/** A world that lists what its adapters are asked: an agent's id for each `find`, and a session's for each `observe`. */
function spiedWorld() {
  const runs = []
  const noting = (name, act) => (scan) => (runs.push(name), act(scan))
  const agents = AGENTS.filter((agent) => 'load' in agent).map((agent) => ({
    ...agent,
    async load() {
      const { find } = await agent.load()
      const spied = (scan) =>
        find(scan).map((session) => ({ ...session, observe: noting(session.id, session.observe) }))
      return { find: noting(agent.id, spied) }
    },
  }))
  const world = new World(agents)
  const ran = async () => (await world.snapshot(), runs.splice(0))
  async function rest() {
    for (const ms of [0, 60_000]) {
      world.pass(ms)
      await ran()
    }
    world.pass(2000)
    expect(await ran()).toEqual([])
  }
  return { world, ran, rest }
}

const idOf = (digit) => `${String(digit).repeat(8)}-1111-4111-8111-111111111111`

describe('a write runs the job of its own session alone', () => {
  test('in Claude Code, be it to the transcript or the status', async () => {
    const { world, ran, rest } = spiedWorld()
    const [, session] = [1, 2, 3].map((digit) => new ClaudeSession(world, { id: idOf(digit) }).prompt().status('idle'))
    await rest()
    session.prompt().status('busy')
    expect(await ran()).toEqual([idOf(2)])
    expect(await world.states()).toEqual(['working', 'ready', 'ready'])
  })

  test('in Gemini CLI, whose chats share a folder', async () => {
    const { world, ran, rest } = spiedWorld()
    const [, chat] = [1, 2, 3].map(() => (startGemini(world), new GeminiChat(world)))
    await rest()
    chat.prompt()
    expect(await ran()).toEqual([chat.id])
  })

  test("in DeepSeek Harness's desktop app, whose cache has a file for each conversation", async () => {
    const { world, ran, rest } = spiedWorld()
    startDesktop(world)
    const [, chat] = [1, 2, 3].map((digit) => new Conversation(world, { id: idOf(digit) }).cache())
    await rest()
    chat.cache({ sessionStats: { openStep: { startTime: world.time }, pendingCalls: {} } })
    expect(await ran()).toEqual([chat.id])
    expect(await world.states()).toEqual(['working', 'ready', 'ready'])
  })
})

describe('the sessions of one agent, and of no other, are found again', () => {
  test.each(
    Object.entries({
      'a pid file goes': ({ world, session }) => world.remove(session.pidFile),
      'a process of its own starts': ({ world }) => world.table.start({ argv: ['claude'] }),
      'its process ends': ({ world, session }) => world.table.end(session.process),
      'its process starts a command': ({ world, session }) =>
        world.table.start({ argv: ['sh'], ppid: session.process.pid }),
    }),
  )('when %s', async (_, change) => {
    const { world, ran, rest } = spiedWorld()
    const session = new ClaudeSession(world).status('idle')
    world.write('.qwen/settings.json', {})
    await rest()
    change({ world, session })
    const runs = await ran()
    expect(runs[0]).toBe('claude')
    expect(runs).not.toContain('qwen')
  })

  test('when its process opens a file', async () => {
    const { world, ran, rest } = spiedWorld()
    const host = {}
    new CodexThread(world, host).start().complete()
    const process = world.table.start({ argv: ['codex'], ...host })
    await rest()
    process.open.push(world.path('another'))
    expect((await ran())[0]).toBe('codex')
  })

  test('when its folder first appears', async () => {
    const { world, ran, rest } = spiedWorld()
    await rest()
    world.write('.qwen/settings.json', {})
    expect(await ran()).toEqual(['qwen'])
  })

  test('when a trace appears of one that has not been loaded, since it had neither that nor a process', async () => {
    const { world, ran, rest } = spiedWorld()
    world.write('.codex/thread-writer-locks/.coordination.lock', '')
    expect(await ran()).toEqual([])
    await rest()
    world.write('.codex/thread-writer-locks/other.lock', '')
    expect(await ran()).toEqual(['codex'])
  })
})

test.each(
  Object.entries({
    'the clock is set back': (world) => world.pass(-3_600_000),
    'the settings change': (world) => world.configure({ keep_stopped: 'off' }),
  }),
)('sessions are found again when %s', async (_, change) => {
  const { world, ran, rest } = spiedWorld()
  new ClaudeSession(world).status('idle')
  await rest()
  change(world)
  expect(await ran()).toContain('claude')
})

test("another program's processes run no job", async () => {
  const { world, ran, rest } = spiedWorld()
  new ClaudeSession(world).status('idle')
  await rest()
  world.table.start({ argv: ['make'] })
  expect(await ran()).toEqual([])
})

test('many idle sessions take turns at a look without a cause, but a write or an exit shows at once', async () => {
  const { world, ran, rest } = spiedWorld()
  const sessions = Array.from({ length: 2 * IDLE_PER_TURN }, (_, index) =>
    new ClaudeSession(world, { id: `${String(index).padStart(8, '0')}${idOf(1).slice(8)}` }).prompt().status('idle'),
  )
  await rest()
  async function observedBy(depth) {
    await world.monitor.scan(depth)
    return (await ran()).filter((name) => name !== 'claude')
  }
  const [first, second] = [await observedBy('thorough'), await observedBy('thorough')]
  expect([first.length, new Set([...first, ...second]).size]).toEqual([IDLE_PER_TURN, sessions.length])

  for (const session of sessions.slice(0, 2)) session.prompt().status('busy')
  expect((await world.states()).filter((state) => state === 'working')).toHaveLength(2)
  for (const session of sessions.slice(2, 4)) world.table.end(session.process)
  expect(await world.rows()).toHaveLength(sessions.length - 2)
})
