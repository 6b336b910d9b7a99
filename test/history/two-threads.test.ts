import { expect, test } from 'bun:test'
import { agentWithId } from '../../src/agents/index.ts'
import { Tally } from '../../src/core/tally.ts'
import { onTwoThreads } from '../../src/history/two-threads.ts'
import { readNews } from '../../src/history/usage/sources.ts'
import { World } from '../support/world.ts'
import { transcriptPath } from './support.ts'
import { reply } from './usage/support.ts'

const LOGS = 40
const HAS_TWO_PROCESSORS = navigator.hardwareConcurrency > 1
/** This thread pauses at each item until the other has started and taken one. */
const PAUSE_MS = 500

/** Reads logs whose one request has as many output tokens as the log's place in the list. */
async function readShared(changeItems = () => {}) {
  const world = new World()
  const root = world.path('.claude')
  const paths = Array.from({ length: LOGS }, (_, index) => world.path(transcriptPath(`s${index}`)))
  paths.forEach((_, index) => world.write(transcriptPath(`s${index}`), reply(`m${index}`, index)))
  const listed = (await agentWithId('claude').history()).sources({ root, tally: new Tally(root) })
  const sources = paths.map((path) => listed.find((each) => each.path === path))
  const items = paths.map((path) => ({ agent: 'claude', root, path, memo: { version: 1 } }))
  changeItems(items)
  const own = []
  async function work(source) {
    own.push(sources.indexOf(source))
    const hasTakenAllSoFar = own.at(-1) === own.length - 1
    if (HAS_TWO_PROCESSORS && hasTakenAllSoFar) await Bun.sleep(PAUSE_MS)
    return readNews(source, { version: 1 })
  }
  const results = await Array.fromAsync(onTwoThreads(sources, work, { kind: 'usage', places: world.machine, items }))
  expect(results.map(([source, news]) => [source.path, news.spendings[0].output])).toEqual(
    paths.map((path, index) => [path, index]),
  )
  return own
}

test('two threads give each result once and in order, and a second processor takes a part', async () => {
  const own = await readShared()
  expect(own.length < LOGS).toBe(HAS_TWO_PROCESSORS)
})

test('what the second thread leaves undone is done by the first', async () => {
  const own = await readShared((items) => items.forEach((item) => (item.path += '.gone')))
  expect(own.toSorted((a, b) => a - b)).toEqual(Array.from({ length: LOGS }, (_, index) => index))
})
