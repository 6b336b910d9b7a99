import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'bun:test'
import { Database } from 'bun:sqlite'
import { dependencies } from '../../../package.json'
import { PRICE_LIST } from '../../../src/history/usage/price-list.ts'
import { usagePath } from '../../../src/history/usage/store.ts'
import { finalFiles } from '../../support/replay.ts'
import { World } from '../../support/world.ts'
import { storedBytes, transcriptPath } from '../support.ts'
import { counted, fieldOf, minute, opening, outputs, reply, rollout, rolloutPath, threadId, total } from './support.ts'

const subagentPath = (id, name) => transcriptPath(`${id}/subagents/agent-${name}`)

function worldWith(files) {
  const world = new World()
  for (const [id, content] of Object.entries(files)) world.write(id.includes('/') ? id : transcriptPath(id), content)
  return world
}

describe('each request counts once', () => {
  test('with the greatest counts of its lines, also where they come in two readings', async () => {
    const world = worldWith({ a: reply('m1', 5) + reply('m1', 600) + reply('m2', 1) })
    expect(await outputs(world)).toEqual({ a: 601 })
    world.append(transcriptPath('a'), reply('m2', 30) + reply('m1', 5))
    expect((await counted(world)).a).toMatchObject({ input: 200, cacheRead: 2000, cacheWrite: 0, output: 630 })
  })

  test('in whatever order of time its readings come', async () => {
    const world = worldWith({ a: reply('m1', 1, { at: 20 }) + reply('m2', 20, { at: 100 }) })
    const seen = [await outputs(world)]
    for (const line of [
      reply('m3', 300, { at: 101 }),
      reply('m4', 4000, { at: 25 }),
      reply('m2', 50, { at: 200 }),
      reply('m3', 600, { at: 2 }),
    ]) {
      world.append(transcriptPath('a'), line)
      seen.push(await outputs(world))
    }
    expect(seen.map(({ a }) => a)).toEqual([21, 321, 4321, 4351, 4651])
  })

  test('a half written line counts once it is whole, with or without its newline', async () => {
    const line = reply('m2', 20)
    const world = worldWith({ a: reply('m1', 1) + line.slice(0, 150) })
    const seen = [await outputs(world)]
    for (const rest of [line.slice(150, -1), `\n${reply('m3', 300)}`]) {
      world.append(transcriptPath('a'), rest)
      seen.push(await outputs(world))
    }
    expect(seen).toEqual([{ a: 1 }, { a: 21 }, { a: 321 }])
  })

  test('for the session that began first, even where its copy was counted before it', async () => {
    const world = worldWith({ copy: reply('m2', 20, { at: 5 }) + reply('m3', 300, { at: 9 }) })
    expect(await outputs(world)).toEqual({ copy: 320 })
    world.write(transcriptPath('first'), reply('m1', 1) + reply('m2', 20, { at: 5 }))
    expect(await outputs(world)).toEqual({ first: 21, copy: 300 })
  })

  test('and stays when its log is rewritten or deleted', async () => {
    const world = worldWith({ a: reply('m1', 1) + reply('m2', 20), b: reply('m3', 300) })
    await outputs(world)
    world.write(transcriptPath('a'), reply('m1', 1) + reply('m4', 4000))
    world.remove(transcriptPath('b'))
    expect(await outputs(world)).toEqual({ a: 4021, b: 300 })
  })

  test('on the local day when it was made, and within a span to the millisecond', async () => {
    const world = worldWith({
      a: reply('m1', 1, { at: 719 }) + reply('m2', 20, { at: 720 }) + reply('m3', 300, { at: 722 }),
    })
    expect(await outputs(world, 'day')).toEqual({ '2026-03-02': 1, '2026-03-03': 320 })
    expect(await outputs(world, 'day', { since: minute(720) })).toEqual({ '2026-03-03': 320 })
    expect(await outputs(world, 'day', { since: minute(720) + 1 })).toEqual({ '2026-03-03': 300 })
    expect(await outputs(world, 'day', { until: minute(722) })).toEqual({ '2026-03-02': 1, '2026-03-03': 20 })
  })

  test('for the parent of a sub-agent, and not at all where it is made up or absurd', async () => {
    const world = worldWith({
      a:
        reply('m1', 1) +
        reply('m2', 20, { model: '<synthetic>' }) +
        reply('m3', 1e300) +
        reply('m4', 300, { isSidechain: true }),
      [subagentPath('a', 'x')]: reply('m1', 1, { sessionId: 'a' }) + reply('m5', 4000, { sessionId: 'a' }),
    })
    expect(await outputs(world)).toEqual({ a: 4301 })
    expect(storedBytes(world).includes('It is mended.')).toBe(false)
  })
})

describe("Claude Code's own total", () => {
  const costs = async (...args) => fieldOf(await counted(...args), 'costUsd')

  test('gives the cost, and adds the requests that left no line', async () => {
    const end = total(10, { 'house-model[1m]': [2, 20, 3], small: [1, 7, 0.5] })
    const world = worldWith({
      a: reply('m1', 10) + end + end,
      [subagentPath('a', 'x')]: reply('m2', 10, { at: 8, sessionId: 'a' }),
    })
    expect(await outputs(world, 'model')).toEqual({ 'house-model': 20, small: 7 })
    expect(await costs(world, 'model')).toEqual({ 'house-model': 3, small: 0.5 })
  })

  test('counts on through a resume, and each day keeps its own part', async () => {
    const world = worldWith({
      a: reply('m1', 10) + total(1, { 'house-model': [2, 15, 3] }) + reply('m2', 10, { at: 1440 }),
    })
    expect((await counted(world)).a).toMatchObject({ output: 25, costUsd: 3, unpricedTokens: 1110 })
    world.append(transcriptPath('a'), total(1441, { 'house-model': [3, 25, 5] }))
    expect(await costs(world, 'day')).toEqual({ '2026-03-02': 3, '2026-03-03': 2 })
  })

  test('adds nothing where a killed run is missing from it', async () => {
    const world = worldWith({
      a: reply('m1', 10) + reply('m2', 10, { at: 5 }) + total(6, { 'house-model': [1, 10, 3] }),
    })
    expect((await counted(world)).a).toMatchObject({ output: 20, costUsd: undefined })
  })

  test('does not count the replies again where it names their model otherwise', async () => {
    const world = worldWith({ a: reply('m1', 10) + total(1, { 'gateway/alias': [1, 10, 3], small: [1, 7, 0.5] }) })
    expect((await counted(world)).a).toMatchObject({ output: 17, costUsd: 3.5 })
  })

  test.each([
    ["counts on from its parent's", { 'house-model': [2, 30, 5], small: [1, 7, 0.5] }],
    ['begins again', { 'house-model': [1, 20, 2] }],
  ])('of a fork that %s holds only what the fork has used', async (_, models) => {
    const world = worldWith({
      a: reply('m0', 0, { at: -1, usage: { input_tokens: 0, cache_read_input_tokens: 0 } }) + reply('m1', 10),
    })
    world.append(transcriptPath('a'), total(1, { 'house-model': [1, 10, 3], small: [1, 7, 0.5] }))
    world.write(transcriptPath('fork'), reply('m1', 10) + reply('m2', 20, { at: 5 }) + total(6, models))
    expect([await outputs(world), await costs(world)]).toEqual([
      { a: 17, fork: 20 },
      { a: 3.5, fork: 2 },
    ])
  })
})

describe("Codex's running totals", () => {
  const usage = (requests) => ({
    input_tokens: 100 * requests,
    cached_input_tokens: 60 * requests,
    output_tokens: requests,
  })
  const running = (at, requests, last = 1) => [
    at,
    'event_msg',
    { type: 'token_count', info: { total_token_usage: usage(requests), last_token_usage: usage(last) } },
  ]
  const turn = (at, id, model = 'house-model') => [at, 'turn_context', { turn_id: id, model }]

  test('count by their growth, through repeats, a compaction, a new start and a second reading', async () => {
    const world = worldWith({
      [rolloutPath(1)]: rollout(opening(1), turn(0, 't1'), running(1, 1), running(2, 1), running(3, 3, 2)),
    })
    expect((await counted(world, 'model'))['house-model']).toMatchObject({ input: 120, cacheRead: 180, output: 3 })
    world.append(
      rolloutPath(1),
      rollout(running(4, 3, 0), running(5, 4), turn(6, 't2', 'other'), running(7, 1), running(8, 2)),
    )
    expect(await outputs(world, 'model')).toEqual({ 'house-model': 4, other: 2 })
  })

  test("leave out the turns that a fork has replayed, and give an aid's to the thread that it helps", async () => {
    const aid = { thread_source: 'guardian_review', parent_thread_id: threadId(1) }
    const world = worldWith({
      [rolloutPath(1)]: rollout(opening(1), turn(0, 't1'), running(1, 1), running(2, 2)),
      [rolloutPath(2)]: rollout(
        opening(2, 9),
        turn(9, 't1'),
        running(9, 1),
        running(9, 2),
        turn(10, 't2'),
        running(11, 3),
      ),
      [rolloutPath(3)]: rollout(opening(3, 1, aid), turn(1, 't3'), running(1, 10, 10)),
    })
    expect(await outputs(world)).toEqual({ [threadId(1)]: 12, [threadId(2)]: 1 })
  })
})

// The scripted model gave each reply the same usage.
test.each([
  ['claude', 'resume', 3],
  ['claude', 'clear', 4],
  ['claude', 'subagent', 4],
  ['codex', 'compaction', 2],
  ['codex', 'subagent', 4],
  ['gemini', 'approve', 2],
  ['gemini', 'compaction', 3],
  ['gemini', 'subagent', 3],
  ['opencode', 'compaction', 3],
  ['opencode', 'subagent', 3],
  ['opencode', 'v2/compaction', 2],
  ['opencode', 'v2/subagentApproval', 4],
  ['kilo', 'subagent', 3],
  ['pi', 'compaction', 2],
  ['pi', 'extensionSubagent', 3],
  ['kimi', 'compaction', 2],
  ['kimi', 'subagentApproval', 4],
  ['deepseek', 'compaction', 2],
  ['deepseek', 'subagent', 4],
])('the recording of %s in %s holds %d replies', async (agent, name, replies) => {
  const groups = await counted(finalFiles(agent, name).world, 'agent')
  expect(groups).toMatchObject({
    [agent]: { input: 6000 * replies, cacheRead: 18_000 * replies, output: 120 * replies },
  })
})

describe('a cost', () => {
  const SONNET = 'claude-sonnet-4-5-20250929'
  const costOf = async (world) => (await counted(world)).a.costUsd
  const usage = { input_tokens: 1000, cache_read_input_tokens: 100_000, cache_creation_input_tokens: 10_000 }

  test.each([
    ['of each kind of token', SONNET, usage, 0.003 + 0.03 + 0.0375 + 0.015],
    [
      'of a cache that is kept for an hour',
      SONNET,
      { ...usage, cache_creation: { ephemeral_1h_input_tokens: 10_000 } },
      0.108,
    ],
    ['of a long context', SONNET, { input_tokens: 300_000, cache_read_input_tokens: 0 }, 1.8 + 0.0225],
    ["under a reseller's name", `anthropic/${SONNET}`, usage, 0.0855],
    ["under Bedrock's name", `global.anthropic.${SONNET}-v1:0`, usage, 0.0855],
  ])('has the list price %s', async (_, model, counts, dollars) => {
    expect(await costOf(worldWith({ a: reply('m1', 1000, { model, usage: counts }) }))).toBeCloseTo(dollars, 6)
  })

  test("is unknown without a price, and follows the user's own at once", async () => {
    const world = worldWith({ a: reply('m1', 10, { model: 'lab/House (1.5)' }) })
    expect((await counted(world)).a).toMatchObject({ costUsd: undefined, unpricedTokens: 1110 })
    world.configure({ usage: { prices: [{ model: '*house (1.5)', input: 10, cacheRead: 1, output: 100 }] } })
    expect((await counted(world)).a).toMatchObject({ costUsd: 0.003, unpricedTokens: undefined })
    world.configure({ usage: { prices: [{ model: '*', input: 0, output: 0 }] } })
    expect(await costOf(world)).toBe(0)
  })

  test('is worked out again after an update of the list, also for a log that has gone', async () => {
    const world = worldWith({ a: reply('m1', 1000, { model: SONNET, usage }) })
    await costOf(world)
    world.remove(transcriptPath('a'))
    {
      using db = new Database(usagePath(world.machine.dataFolder))
      db.run(
        "update rates set list = 'older', rates = 'null'; update requests set list_cost = null; update sums set cost = null",
      )
    }
    expect(await costOf(world)).toBeCloseTo(0.0855, 6)
  })

  test('is dated by the release of the list that ships', () => {
    expect(PRICE_LIST.version).toBe(dependencies['@pydantic/genai-prices'])
  })
})

describe('the store', () => {
  test.each([
    ['its header', (bytes) => bytes.fill(7, 0, 100), { a: 1 }],
    ['its last page', (bytes) => bytes.fill(7, bytes.length - 4096), { a: 1, gone: 20 }],
  ])('with damage in %s is set aside, and keeps what can be read', async (_, damage, wanted) => {
    const world = worldWith({ a: reply('m0', 0), gone: reply('m2', 20) })
    await outputs(world)
    world.remove(transcriptPath('gone'))
    world.append(transcriptPath('a'), reply('m1', 1))
    const path = usagePath(world.machine.dataFolder)
    writeFileSync(path, damage(readFileSync(path)))
    const warnings = []
    expect(await outputs(world, 'session', { warn: (text) => warnings.push(text) })).toEqual(wanted)
    expect(warnings).toEqual([expect.stringContaining('usage.sqlite.corrupt-')])
  })

  test('of the first version keeps the requests of a log that has gone', async () => {
    const world = worldWith({ a: reply('m1', 1), gone: reply('m2', 20) })
    await outputs(world)
    const db = new Database(usagePath(world.machine.dataFolder))
    db.run('drop index requests_by_session; create index requests_by_session on requests (session)')
    db.run('pragma user_version = 1')
    db.close()
    world.remove(transcriptPath('gone'))
    world.append(transcriptPath('a'), reply('m3', 300))
    expect(await outputs(world)).toEqual({ a: 301, gone: 20 })
  })

  test('that cannot be made leaves a count in memory, and a warning', async () => {
    const world = worldWith({ a: reply('m1', 1), '.local/share/whosup': 'a file' })
    const warnings = []
    expect(await outputs(world, 'session', { warn: (text) => warnings.push(text) })).toEqual({ a: 1 })
    expect(warnings).toEqual([expect.stringContaining('cannot be updated')])
  })
})
