import { expect, jest, onTestFinished, test } from 'bun:test'
import { Follower } from '../../src/live/follow.ts'
import { Watches } from '../../src/sources/watches.ts'
import { ClaudeSession } from '../agents/claude/session.ts'
import { World } from '../support/world.ts'

const STEP_MS = 50

/** With no watches, so that only the beat can notice anything. */
async function following(quietMs) {
  const world = new World()
  const session = new ClaudeSession(world).prompt().status('idle')
  await world.snapshot()
  jest.useFakeTimers()
  const watches = new Watches(() => {
    throw new Error('no watch is left')
  })
  let shown
  const follower = new Follower(world.agents, world.machine, (snapshot) => (shown = snapshot), watches)
  onTestFinished(() => {
    follower.stop()
    jest.useRealTimers()
  })
  await follower.start()
  async function stateAfter(ms) {
    for (let passed = 0; passed < ms; passed += STEP_MS) {
      world.pass(STEP_MS)
      jest.advanceTimersByTime(STEP_MS)
      // A scan awaits each agent in turn.
      for (let turn = 0; turn < 100; turn++) await Promise.resolve()
    }
    return shown.sessions[0].state
  }
  expect(await stateAfter(quietMs)).toBe('ready')
  return { world, session, stateAfter }
}

test.each([
  [500, 5000],
  [1100, 40_000],
])('an exit shows within %d ms after %d ms of quiet', async (withinMs, quietMs) => {
  const { world, session, stateAfter } = await following(quietMs)
  world.table.end(session.process)
  expect(await stateAfter(withinMs)).toBe('stopped')
})

test('a write that no event tells of shows within 2 s, also after a long quiet', async () => {
  const { session, stateAfter } = await following(40_000)
  session.prompt().status('busy')
  expect(await stateAfter(2100)).toBe('working')
})
