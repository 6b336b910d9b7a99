import { expect, test } from 'bun:test'
import { PER_TURN, Rota } from '../../src/sources/rota.ts'

/** Each item's time is its own number, until it is written. */
function setUp(length) {
  const items = Array.from({ length }, (_, index) => index)
  const [written, asked] = [new Map(), []]
  const rota = new Rota((item) => (asked.push(item), written.get(item) ?? item))
  const latest = (whom, given = items) => rota.update(given, whom)[0].item
  expect(latest('latest')).toBe(length - 1)
  asked.length = 0
  return { rota, items, written, asked, latest }
}

test('a look at 20,000 past sessions costs what one at 1,000 does', () => {
  const [few, many] = [setUp(1000), setUp(20_000)]
  expect([few.rota.isStale(), many.rota.isStale()]).toEqual([false, false])
  expect(many.asked).toHaveLength(few.asked.length)
})

test('a write to one of the latest shows at once', () => {
  const { written, latest } = setUp(1000)
  written.set(990, 5000)
  expect(latest('latest')).toBe(990)
})

test.each([0, PER_TURN, 949])('a write to the old session %d shows within one round, and only once', (old) => {
  const { rota, written, latest } = setUp(1000)
  rota.isStale()
  written.set(old, 5000)
  const round = Array.from({ length: Math.ceil(1000 / PER_TURN) }, () => rota.isStale())
  expect(round.at(-1)).toBe(true)
  expect(latest('latest')).toBe(old)
  expect(rota.isStale()).toBe(false)
})

test('all can be asked at once', () => {
  const { written, latest } = setUp(1000)
  written.set(500, 5000)
  expect(latest('all')).toBe(500)
})

test('a new session is dated at once, and one that has gone is dropped', () => {
  const { items, latest } = setUp(1000)
  expect(latest('latest', [2000, ...items])).toBe(2000)
  expect(latest('latest', items.slice(0, -1))).toBe(998)
})
