import { expect, onTestFinished, test } from 'bun:test'
import { rmSync, utimesSync, writeFileSync } from 'node:fs'
import { Settings } from '../../src/config/settings.ts'
import { readHistory } from '../../src/history/queries.ts'
import { changesBetween, keepIndexCurrent, Pace, PACE } from '../../src/history/keep-current.ts'
import { jsonLines, until } from '../support/scratch.ts'
import { World } from '../support/world.ts'
import { transcriptPath, turn } from './support.ts'

const second = (count) => new Date(count * 1000).toISOString()
const snapshotOf = (row) => ({
  sessions: row ? [{ agent: 'claude', id: 's', state: 'working', updatedAt: second(0), ...row }] : [],
})

test.each([
  [undefined, {}, 'soon'],
  [{}, { title: 'Cart' }, 'soon'],
  [{}, { state: 'ready' }, 'soon'],
  [{ state: 'ready' }, undefined, 'soon'],
  [{ state: 'ready' }, {}, 'later'],
  [{}, { updatedAt: second(1) }, 'routine'],
  [{}, { updatedAt: second(61) }, 'later'],
  [{}, { state: 'approval' }, undefined],
  [{ state: 'ready', unseen: true }, { state: 'ready', unseen: false }, undefined],
  [{ state: 'stopped' }, undefined, undefined],
])('from %j to %j, a scan is due: %s', (before, after, urgency) => {
  expect(changesBetween(snapshotOf(before), snapshotOf(after)).get('claude')).toBe(urgency)
})

test.each([
  ['soon', 33],
  ['later', 9],
])('ten minutes of asking every second for a scan %s bring %d, and none follows at rest', (urgency, expected) => {
  const pace = new Pace()
  let scans = 0
  for (let now = 0; now < 600_000; now += 1000) {
    pace.ask(urgency, now)
    if (pace.dueAt > now) continue
    pace.started(now)
    scans++
  }
  expect(scans).toBe(expected)
  pace.started(600_000)
  expect(pace.dueAt).toBeUndefined()
})

test('the index is filled at the start, and follows a process with a folder of its own, and files that come and go', async () => {
  const world = new World()
  const ids = async () => (await readHistory(world.machine)).map(({ id }) => id).join()
  const settings = new Settings()
  let tell
  const live = {
    snapshot: snapshotOf,
    settings: () => settings,
    subscribe: (listener) => ((tell = listener), () => {}),
  }
  world.write(transcriptPath('old'), turn())
  const logged = []
  const keeper = keepIndexCurrent(live, world.machine, (line) => logged.push(line), {
    timing: { ...PACE, soon: 10, refillMs: 0, lookEveryMs: 20 },
  })
  onTestFinished(() => keeper.stop())
  await until(async () => (await ids()) === 'old')

  world.write(transcriptPath('s', 'work'), turn())
  const claude = world.table.start({ argv: ['claude'], env: { CLAUDE_CONFIG_DIR: world.path('work') } })
  tell(snapshotOf({}))
  world.table.end(claude)
  await until(async () => (await ids()) === 'old,s')

  // These two never show as live.
  world.write('.pi/agent/sessions/shop/p.jsonl', jsonLines({ type: 'session', id: 'unseen' }))
  await until(async () => (await ids()) === 'old,s,unseen')
  rmSync(world.path(transcriptPath('old')))
  await until(async () => (await readHistory(world.machine))[0].missing)
  expect(logged).toEqual([])
})

test('a log that comes or goes in a long unchanged project is noticed', async () => {
  const world = new World()
  const settings = new Settings()
  const live = { snapshot: snapshotOf, settings: () => settings, subscribe: () => () => {} }
  for (let index = 0; index < 250; index++) {
    world.write(`.claude/projects/p${index}/s${index}.jsonl`, turn())
    utimesSync(world.path(`.claude/projects/p${index}`), 1000 + index, 1000 + index)
  }
  const keeper = keepIndexCurrent(live, world.machine, undefined, {
    timing: { ...PACE, soon: 10, refillMs: 0, lookEveryMs: 20 },
  })
  onTestFinished(() => keeper.stop())
  await until(async () => (await readHistory(world.machine)).length === 250)
  // With the real clock's time, since it may fall into the scan that has just shown the others.
  writeFileSync(world.path('.claude/projects/p0/new.jsonl'), turn())
  await until(async () => (await readHistory(world.machine)).length === 251)
  rmSync(world.path('.claude/projects/p1/s1.jsonl'))
  await until(async () => (await readHistory(world.machine)).some(({ missing }) => missing))
})

/** The session `s` is working, and the log of `old` has long been silent. A log's branch shows whether it has been read. */
async function withOldLog(pause) {
  const world = new World()
  const settings = new Settings()
  let listener
  const live = {
    snapshot: () => snapshotOf({}),
    settings: () => settings,
    subscribe: (own) => ((listener = own), () => {}),
  }
  const [first] = turn().split('\n')
  const setBranch = (id, gitBranch) => world.append(transcriptPath(id), jsonLines({ ...JSON.parse(first), gitBranch }))
  const branchOf = async (id) => (await readHistory(world.machine)).find((each) => each.id === id)?.branch
  for (const id of ['old', 's']) {
    world.write(transcriptPath(id), turn())
    setBranch(id, 'main')
  }
  utimesSync(world.path(transcriptPath('old')), 1000, 1000)
  utimesSync(world.path(transcriptPath('s')), new Date(), new Date())
  const timing = { ...PACE, soon: 10, later: 10, refillMs: 0, pause }
  const keeper = keepIndexCurrent(live, world.machine, undefined, { timing })
  onTestFinished(() => keeper.stop())
  await until(async () => (await branchOf('old')) === 'main')

  let steps = 0
  async function workOn(branch, ...states) {
    setBranch('s', branch)
    utimesSync(world.path(transcriptPath('s')), new Date(), new Date())
    for (const state of states) listener(snapshotOf({ state, updatedAt: second(++steps) }))
    await until(async () => (await branchOf('s')) === branch)
  }
  return { setBranch, branchOf, workOn }
}

test('a routine scan reads the logs that are in use, and leaves an old one to the start of a turn', async () => {
  const { setBranch, branchOf, workOn } = await withOldLog(0)
  setBranch('old', 'tax')
  await workOn('one', 'working')
  expect(await branchOf('old')).toBe('main')
  await workOn('two', 'approval', 'working')
  expect(await branchOf('old')).toBe('tax')
})

test("an old log that is written only after the scan for its turn's start is still read", async () => {
  const { setBranch, branchOf, workOn } = await withOldLog(PACE.pause)
  await workOn('one', 'approval', 'working')
  setBranch('old', 'tax')
  await workOn('two', 'working')
  expect(await branchOf('old')).toBe('tax')
})

test('a scan that failed is made up for, though nothing has changed', async () => {
  const world = new World()
  const settings = new Settings()
  const live = { snapshot: snapshotOf, settings: () => settings, subscribe: () => () => {} }
  world.write(transcriptPath('old'), turn())
  world.write('.local/share/whosup', 'a file, so that there can be no index')
  const logged = []
  const timing = { ...PACE, soon: 10, later: 10, refillMs: 0 }
  const keeper = keepIndexCurrent(live, world.machine, (line) => logged.push(line), { timing })
  onTestFinished(() => keeper.stop())
  await until(() => logged.length > 0)
  world.remove('.local/share/whosup')
  await until(async () => (await readHistory(world.machine)).length === 1)
})
