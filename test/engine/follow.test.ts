import { expect, jest, onTestFinished, spyOn, test } from 'bun:test'
import { EventEmitter } from 'node:events'
import { basename, dirname } from 'node:path'
import { Follower, WRITE_SCANS } from '../../src/engine/follow.ts'
import { Watches } from '../../src/toolkit/sources/watches.ts'
import { ClaudeSession } from '../agents/claude/session.ts'
import { World } from '../support/world.ts'

const STEP_MS = 10

/** Its watches tell only of the writes that are announced, so that otherwise the beat alone can notice anything. */
async function following(quietMs) {
  const world = new World()
  const session = new ClaudeSession(world).prompt().status('idle')
  await world.snapshot()
  jest.useFakeTimers()
  const listeners = new Map()
  const watches = new Watches((folder, listener) => {
    listeners.set(folder, listener)
    return Object.assign(new EventEmitter(), { close: () => listeners.delete(folder) })
  })
  const announce = (path) => listeners.get(dirname(path))?.('change', basename(path))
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
  return { world, session, stateAfter, announce, follower, monitor: follower.monitor }
}

test.each([
  [500, 5000],
  [1100, 40_000],
])('an exit shows within %d ms after %d ms of quiet', async (withinMs, quietMs) => {
  const { world, session, stateAfter } = await following(quietMs)
  world.table.end(session.process)
  expect(await stateAfter(withinMs)).toBe('stopped')
})

test('among a hundred sessions, an exit still shows within 500 ms', async () => {
  const { world, session, stateAfter, monitor } = await following(1000)
  for (let index = 0; index < 99; index++) new ClaudeSession(world, { id: crypto.randomUUID() }).prompt().status('idle')
  // The next round comes 1.5 s after this.
  await stateAfter(1450)
  expect(monitor.processCount).toBe(100)
  world.table.end(session.process)
  await stateAfter(500)
  expect(monitor.snapshot().sessions.filter(({ state }) => state === 'stopped')).toMatchObject([{ id: session.id }])
})

test('a write that no event tells of shows within 2 s, also after a long quiet', async () => {
  const { session, stateAfter } = await following(40_000)
  session.prompt().status('busy')
  expect(await stateAfter(2100)).toBe('working')
})

test('a lone write shows within 20 ms', async () => {
  const { world, session, stateAfter, announce } = await following(1000)
  session.prompt().status('busy')
  announce(world.path(`.claude/sessions/${session.process.pid}.json`))
  expect(await stateAfter(20)).toBe('working')
})

test.each([10, 100])('a write every %d ms costs few scans, and the last one shows within 200 ms', async (everyMs) => {
  const { world, session, stateAfter, announce, monitor } = await following(1000)
  const scan = spyOn(monitor, 'scan')
  async function write(status, thenMs) {
    session.status(status)
    announce(world.path(`.claude/sessions/${session.process.pid}.json`))
    return stateAfter(thenMs)
  }
  for (let passed = 0; passed < 5000; passed += everyMs) await write('idle', everyMs)
  const forWrites = scan.mock.calls.filter(([depth]) => depth === 'events')
  expect(forWrites.length).toBeLessThanOrEqual(WRITE_SCANS.burst + 5000 / WRITE_SCANS.everyMs)
  expect(await write('busy', 190)).toBe('working')
})

/** A working session that has just written to its log every 20 ms for 5 s, while nobody takes every snapshot. */
async function streaming() {
  const parts = await following(1000)
  const { world, session, stateAfter, announce, follower, monitor } = parts
  function setStatus(status) {
    session.status(status)
    announce(world.path(session.pidFile))
  }
  function call(name) {
    session.say().prompt().call(name)
    announce(world.path(session.transcript))
  }
  follower.setFollowed(false)
  setStatus('busy')
  expect(await stateAfter(100)).toBe('working')
  const scan = spyOn(monitor, 'scan')
  for (let write = 0; write < 250; write++) {
    call('Read')
    await stateAfter(20)
  }
  return { ...parts, setStatus, call, scans: scan.mock.calls.length, tool: () => monitor.snapshot().sessions[0].tool }
}

test('a log that only tells of more work is read once in 2 s, and its last write is not lost', async () => {
  const { scans, call, stateAfter, tool } = await streaming()
  expect(scans).toBeLessThanOrEqual(4)
  call('Grep')
  await stateAfter(2100)
  expect(tool().name).toBe('Grep')
})

test('once such writes have stopped, the next one shows within 20 ms again', async () => {
  const { call, stateAfter, tool } = await streaming()
  await stateAfter(6000)
  call('Grep')
  await stateAfter(20)
  expect(tool().name).toBe('Grep')
})

test('amid such writes a change of status shows within 20 ms, with all that the log has', async () => {
  const { call, setStatus, stateAfter, tool } = await streaming()
  call('Bash')
  setStatus('waiting')
  expect(await stateAfter(20)).toBe('approval')
  expect(tool().name).toBe('Bash')
  call('Edit')
  await stateAfter(20)
  expect(tool().name).toBe('Edit')
})

test('somebody who takes every snapshot gets such writes within 20 ms', async () => {
  const { call, follower, stateAfter, tool } = await streaming()
  call('Grep')
  follower.setFollowed(true)
  await stateAfter(20)
  expect(tool().name).toBe('Grep')
  call('Glob')
  await stateAfter(20)
  expect(tool().name).toBe('Glob')
})

test.skipIf(process.platform === 'win32').each([
  [450, 2100],
  [1050, 40_300],
])("a new agent's process shows within %d ms after %d ms of quiet", async (withinMs, quietMs) => {
  const { world, stateAfter, monitor } = await following(quietMs)
  world.table.start({ argv: ['claude'], cwd: '/srv/other', startedAt: world.time - 5000 })
  await stateAfter(withinMs)
  expect(monitor.snapshot().sessions).toHaveLength(2)
})
