import { expect, jest, test } from 'bun:test'
import { hasTurnEnded, lampsFor, POP_MS, cycleOf, TICK_MS } from '../../../src/ui/desktop/light-lamps.ts'
import { loopFrames } from '../../../src/ui/desktop/light.ts'
import { doneRow, rowOf, snapshotOf, START } from '../../support/fake-live.ts'

const lamps = (rows, options) =>
  Object.values(lampsFor(snapshotOf(...rows), { justDone: false, motion: true, ...options })).join(' ')
const [working, approval, error] = [rowOf('working'), rowOf('approval'), rowOf('error')]
const acknowledged = { ...approval, acknowledged: true }

test.each([
  ['nothing', [], 'off off off'],
  ['rest', [doneRow(), rowOf('stopped')], 'off off off'],
  ['work', [working], 'off breathe off'],
  ['an approval', [approval], 'flash off off'],
  ['a question', [rowOf('question')], 'flash off off'],
  ['an error', [error], 'steady off off'],
  ['an error and a wait', [error, approval], 'flash off off'],
  ['a wait and work', [approval, working], 'flash flash off'],
  ['an error and work', [error, working], 'steady breathe off'],
  ['an acknowledged wait and work', [acknowledged, working], 'off breathe off'],
  ['an acknowledged error', [{ ...error, acknowledged: true }], 'off off off'],
  ["a sub-agent's wait, acknowledged at its parent", [acknowledged, { ...approval, parentId: 'one' }], 'off off off'],
])('the lamps for %s', (_, rows, expected) => {
  expect(lamps(rows)).toBe(expected)
})

test('green pops only when nothing else is active', () => {
  expect(lamps([doneRow(), acknowledged], { justDone: true })).toBe('off off pop')
  for (const other of [working, approval, error]) expect(lamps([doneRow(), other], { justDone: true })).toEndWith('off')
})

test('without motion a lit lamp is steady', () => {
  expect(lamps([approval, working], { motion: false })).toBe('steady steady off')
  expect(lamps([doneRow()], { motion: false, justDone: true })).toBe('off off steady')
})

test.each([
  ['work that is done', [working], doneRow({ atS: 50 }), true],
  ['a turn too quick to be seen working', [doneRow()], doneRow({ atS: 59 }), true],
  ['the same finished turn again', [doneRow({ atS: 59 })], doneRow({ atS: 59 }), false],
  ['a resumed session with an old turn', [rowOf('stopped')], doneRow(), false],
  ['a new row with an old turn', [], doneRow(), false],
  ['an interrupted turn', [working], rowOf('ready', { outcome: 'interrupted', atS: 60 }), false],
  ["a sub-agent's end", [working], doneRow({ atS: 60, parentId: 'other' }), false],
])('whether a turn has ended: %s', (_, before, after, expected) => {
  expect(hasTurnEnded(snapshotOf(...before), snapshotOf(after), START + 60_000)).toBe(expected)
})

/** Each frame of the first seconds, as its start and its levels. */
/** Each frame that a window is given, with its time. */
function film(lit, untilMs) {
  const round = cycleOf({ red: 'off', yellow: 'off', green: 'off', ...lit })
  const frames = round.map((levels) => ({ name: levels.join(), draw: () => levels }))
  const shown = []
  let at = 0
  jest.useFakeTimers()
  const stop = loopFrames({ show: (_name, draw) => shown.push([at, ...draw()]) }, frames, TICK_MS)
  while ((at += TICK_MS) < untilMs) jest.advanceTimersByTime(TICK_MS)
  stop()
  expect(jest.getTimerCount()).toBe(0)
  jest.useRealTimers()
  return shown
}

test('a still light has one frame', () => {
  expect(film({ red: 'steady' }, 60_000)).toEqual([[0, 1, 0, 0]])
})

test('yellow breathes in 2 s, with few different frames', () => {
  const frames = film({ yellow: 'breathe' }, 4001)
  expect(frames.filter(([, , yellow]) => yellow === 1).map(([at]) => at)).toEqual([0, 1900, 3900])
  expect(frames.filter(([, , yellow]) => yellow === 0.3).map(([at]) => at)).toEqual([900, 2900])
  expect(new Set(frames.map(([, , yellow]) => yellow)).size).toBe(7)
})

test('red and yellow flash in step, and wake only to change', () => {
  expect(film({ red: 'flash', yellow: 'flash' }, 600)).toEqual([
    [0, 1, 1, 0],
    [300, 0.1, 0.1, 0],
    [500, 1, 1, 0],
  ])
})

test('green overshoots, and fades as its 3 s end', () => {
  const frames = film({ green: 'pop' }, POP_MS)
  expect(Math.max(...frames.map((frame) => frame[3]))).toBeGreaterThan(1)
  expect(frames.at(-1)).toEqual([2900, 0, 0, 0.3])
})
