import { expect, test } from 'bun:test'
import { agentWithId } from '../../src/agents/index.ts'
import { Tally } from '../../src/core/tally.ts'
import { withIndex } from '../../src/history/index-file.ts'
import { allStored } from '../../src/history/queries.ts'
import { Searcher, searchOf } from '../../src/history/search.ts'
import { onTwoThreads } from '../../src/history/two-threads.ts'
import { readNews } from '../../src/history/usage/sources.ts'
import { World } from '../support/world.ts'
import { scanned, transcriptPath, turn } from './support.ts'
import { reply } from './usage/support.ts'

const LOGS = 40
const HAS_TWO_PROCESSORS = navigator.hardwareConcurrency > 1
/** This thread pauses at each item until the other has started and taken one. */
const PAUSE_MS = 500

const INDEXES = Array.from({ length: LOGS }, (_, index) => index)

/** Gives the results, and the places of the items that this thread has done. */
async function shared(items, work, job) {
  const own = []
  async function slowly(item) {
    own.push(items.indexOf(item))
    const hasTakenAllSoFar = own.at(-1) === own.length - 1
    if (HAS_TWO_PROCESSORS && hasTakenAllSoFar) await Bun.sleep(PAUSE_MS)
    return work(item)
  }
  const done = await Array.fromAsync(onTwoThreads(items, slowly, job))
  expect(done.map(([item]) => items.indexOf(item))).toEqual(INDEXES)
  return { results: done.map(([, result]) => result), own }
}

/** Each log's one request has as many output tokens as the log's place in the list. */
async function countShared(changePath = (path) => path) {
  const world = new World()
  const root = world.path('.claude')
  for (const index of INDEXES) world.write(transcriptPath(`s${index}`), reply(`m${index}`, index))
  const listed = (await agentWithId('claude').history()).sources({ root, tally: new Tally(root) })
  const sources = INDEXES.map((index) => listed.find(({ path }) => path === world.path(transcriptPath(`s${index}`))))
  const items = sources.map(({ path }) => ({ agent: 'claude', root, path: changePath(path), memo: { version: 1 } }))
  const read = (source) => readNews(source, { version: 1 })
  const { results, own } = await shared(sources, read, { kind: 'usage', places: world.machine, items })
  expect(results.map(({ spendings }) => spendings[0].output)).toEqual(INDEXES)
  return own
}

test('a second processor takes a part of a count', async () => {
  expect((await countShared()).length < LOGS).toBe(HAS_TWO_PROCESSORS)
})

test('what the second thread leaves undone is done by the first', async () => {
  const own = await countShared((path) => `${path}.gone`)
  expect(own.toSorted((a, b) => a - b)).toEqual(INDEXES)
})

test('a second processor takes a part of a search', async () => {
  const world = new World()
  for (const index of INDEXES) world.write(transcriptPath(`s${index}`), turn({ prompt: `Water fern s${index}` }))
  await scanned(world)
  const [places, items] = [world.machine, await withIndex(world.machine.dataFolder, allStored)]
  const { results, own } = await shared(items, searchOf('fern', places), {
    kind: 'search',
    places,
    items,
    text: 'fern',
  })
  expect(results.map(({ hit }) => hit.excerpt)).toEqual(items.map(({ entry }) => `Water fern ${entry.id}`))
  expect(own.length < LOGS).toBe(HAS_TWO_PROCESSORS)
})

test('the excerpt of a session does not depend on those that the same thread has searched before', () => {
  const said =
    (...texts) =>
    (sieve) =>
      texts
        .map((text, place) => ({ by: 'user', text, place }))
        .filter(({ text }) => sieve(Buffer.from(text)).length > 0)
  const searcher = new Searcher(['orchid', 'fern'])
  const both = said('a fern', 'an orchid')
  expect(searcher.hitIn(both)).toEqual({ excerpt: 'an orchid', place: 1 })
  expect(searcher.hitIn(said('an orchid'))).toBeUndefined()
  expect(searcher.hitIn(both)).toEqual({ excerpt: 'an orchid', place: 1 })
})
