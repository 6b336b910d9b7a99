import { describe, expect, onTestFinished, test } from 'bun:test'
import { appendFileSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { FileCache } from '../../src/toolkit/sources/file-cache.ts'
import { Files } from '../../src/toolkit/sources/files.ts'
import { Watches } from '../../src/toolkit/sources/watches.ts'
import { scratchFolder, until } from '../support/scratch.ts'

test('events alone follow a file whose folders come late, go, and come again', async () => {
  const top = join(scratchFolder(), 'a')
  const path = join(top, 'b/state.json')
  const cache = new FileCache(Date.now, { watches: new Watches(), onEvent() {} })
  const files = new Files(cache, true, () => {})
  onTestFinished(() => (files.endRun(), files.endRun()))
  const read = () => (cache.refresh('events'), files.json(path)?.n)

  for (const n of [1, 3]) {
    expect(read()).toBeUndefined()
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, JSON.stringify({ n }))
    await until(() => read() === n)
    writeFileSync(path, JSON.stringify({ n: n + 1 }))
    await until(() => read() === n + 1)
    rmSync(top, { recursive: true })
    await until(() => read() === undefined)
  }
})

test('where an open file gives no event, a poll tells of each write once, while the file is watched', () => {
  let events = 0
  const path = join(scratchFolder(), 'log')
  const watches = new Watches(() => ({ on() {}, close() {} }), false)
  const stop = watches.watch(path, 'file', () => events++)
  const after = (content) => (writeFileSync(path, content), watches.poll(), watches.poll(), events)
  expect([after('a'), after('ab')]).toEqual([1, 2])
  stop()
  expect(after('abc')).toBe(2)
})

describe('during a hold', () => {
  function heldFolder() {
    const folder = scratchFolder()
    let tell
    const watches = new Watches((_, listener) => {
      tell = listener
      return { on() {}, close: () => (tell = undefined) }
    }, true)
    const [events, canWait] = [[], { log: true, other: true }]
    for (const name of ['log', 'other']) {
      writeFileSync(join(folder, name), '')
      const onEvent = (replaced) => events.push(replaced ? `${name} replaced` : name)
      watches.watch(join(folder, name), 'file', onEvent, () => canWait[name])
    }
    function write(name) {
      appendFileSync(join(folder, name), 'x')
      tell?.('change', name)
    }
    const eventsOf = (act) => (events.splice(0), act(), events.splice(0))
    watches.hold()
    return { folder, watches, canWait, write, eventsOf, caughtUp: () => eventsOf(() => watches.catchUp()) }
  }

  test('a folder stays watched while one listener there cannot wait', () => {
    const { canWait, write, eventsOf, caughtUp } = heldFolder()
    canWait.other = false
    expect(eventsOf(() => ['log', 'log'].forEach(write))).toEqual(['log', 'log'])
    expect(caughtUp()).toEqual([])
  })

  test('only the first write gives an event, and catching up tells of the others', () => {
    const { write, eventsOf, caughtUp } = heldFolder()
    expect(eventsOf(() => ['log', 'log', 'other'].forEach(write))).toEqual(['log'])
    expect(caughtUp()).toEqual(['log', 'other'])
    expect(caughtUp()).toEqual([])
    write('other')
    expect(caughtUp()).toEqual(['other'])
  })

  test.each([
    ['the hold ends', ({ watches }) => watches.release(), ['log']],
    ['a listener can wait no longer', ({ watches, canWait }) => ((canWait.other = false), watches.review()), ['log']],
    [
      'an entry comes or goes',
      ({ watches, folder }) => (utimesSync(folder, 1, 1), watches.catchUp()),
      ['log replaced', 'other replaced'],
    ],
  ])('the folder is watched again, and no write is lost, when %s', (_, end, missed) => {
    const held = heldFolder()
    const { write, eventsOf, caughtUp } = held
    write('log')
    caughtUp()
    write('log')
    expect(eventsOf(() => end(held))).toEqual(missed)
    expect(eventsOf(() => write('other'))).toEqual(['other'])
  })
})
