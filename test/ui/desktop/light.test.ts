import { expect, test } from 'bun:test'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startLight } from '../../../src/ui/desktop/light.ts'
import { doneRow, FakeLive, rowOf, START } from '../../support/fake-live.ts'
import { fakeTime } from '../../support/fake-time.ts'
import { scratchFolder } from '../../support/scratch.ts'

const MAIN = { x: 0, y: 0, width: 1000, height: 600 }
const SIDE = { ...MAIN, x: 1000 }

async function setUp({ settings, dataFolder = scratchFolder() } = {}) {
  const rig = { live: new FakeLive(settings), ...fakeTime(START), dataFolder, frames: [], jumps: [], log: [], open: 0 }
  async function openLight(_, events) {
    if (rig.isDown) throw new Error('no server')
    rig.events = events
    rig.open++
    events.onScreens({ monitors: [MAIN, SIDE], scale: 1 })
    return { place() {}, show: (name) => rig.frames.push(name), close: () => rig.open-- }
  }
  rig.light = startLight({
    live: rig.live,
    system: { openLight },
    machine: { variables: {}, dataFolder, now: () => Date.now() },
    jump: async ({ id }) => rig.jumps.push(id),
    log: (line) => rig.log.push(line),
  })
  await rig.pass()
  return rig
}

test('at rest it draws once, keeps no timer and writes nothing', async () => {
  const { live, frames, timers, pass, dataFolder } = await setUp()
  live.show(rowOf('ready'))
  await pass(60_000)
  expect([frames, timers(), readdirSync(dataFolder)]).toEqual([['0,0,0'], 0, []])
})

test('it moves while a session works, is green for 3 s when that is done, and then rests', async () => {
  const { live, light, frames, timers, pass } = await setUp()
  live.show(rowOf('working'))
  await pass(2000)
  expect(frames).toHaveLength(14)
  live.show(doneRow({ atS: 2 }))
  await pass(2000)
  expect(frames.at(-1)).toBe('0,0,1')
  await pass(1000)
  expect([frames.at(-1), light.shown().lamps.green, timers()]).toEqual(['0,0,0', 'off', 0])
})

test('a turn that ends during other work does not pop later', async () => {
  const { live, light } = await setUp()
  live.show(rowOf('working'), rowOf('working', { id: 'two' }))
  live.show(doneRow(), rowOf('working', { id: 'two' }))
  live.show(doneRow(), rowOf('stopped', { id: 'two' }))
  expect(light.shown().lamps.green).toBe('off')
})

test('settings stop the motion, and close and open the window', async () => {
  const rig = await setUp({ settings: { 'light.enabled': false } })
  rig.live.show(rowOf('approval'))
  expect([rig.open, rig.timers()]).toEqual([0, 0])
  rig.live.set('light.enabled', true)
  await rig.pass()
  expect([rig.open, rig.timers()]).toEqual([1, 1])
  rig.live.set('light.motion', false)
  expect([rig.frames.at(-1), rig.timers()]).toEqual(['1,0,0', 0])
  rig.live.set('light.enabled', false)
  expect([rig.open, rig.light.shown().visible]).toEqual([0, false])
})

test('a window that opens after the light was turned off is closed', async () => {
  const rig = await setUp({ settings: { 'light.enabled': false } })
  rig.live.set('light.enabled', true)
  rig.live.set('light.enabled', false)
  await rig.pass()
  expect(rig.open).toBe(0)
})

test('a click goes to the longest wait', async () => {
  const { live, events, jumps } = await setUp()
  events.onClick()
  live.show(rowOf('approval', { id: 'new', atS: 9 }), rowOf('question', { id: 'old' }))
  events.onClick()
  expect(jumps).toEqual(['old'])
})

test('its place outlasts a restart, and the absence of its monitor', async () => {
  const first = await setUp()
  first.events.onDrop({ x: 1200, y: 300 })
  first.light.stop()
  const { light, events } = await setUp({ dataFolder: first.dataFolder })
  expect(light.shown().area).toMatchObject({ x: 1200, y: 300 })
  events.onScreens({ monitors: [MAIN], scale: 1 })
  expect(light.shown().area).toMatchObject({ x: 856, y: 44 })
  events.onScreens({ monitors: [MAIN, SIDE], scale: 1 })
  expect(light.shown().area).toMatchObject({ x: 1200, y: 300 })
})

test.each(['', 'null', '{"x":"1","y":2}'])('a damaged place, %j, is the corner', async (text) => {
  const dataFolder = scratchFolder()
  writeFileSync(join(dataFolder, 'light.json'), text)
  expect((await setUp({ dataFolder })).light.shown().area).toMatchObject({ x: 856, y: 44 })
})

test('when the desktop goes it says so once, and comes back with it', async () => {
  const rig = await setUp()
  rig.isDown = true
  rig.events.onLost()
  for (let tries = 0; tries < 8; tries++) await rig.pass(30_000)
  expect([rig.light.shown().visible, rig.log.length]).toEqual([false, 1])
  rig.isDown = false
  await rig.pass(30_000)
  expect([rig.light.shown().visible, rig.timers()]).toEqual([true, 0])
})
