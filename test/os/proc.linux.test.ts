import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, spyOn, test } from 'bun:test'
import { CachingTable } from '../../src/os/caching-table.ts'
import { procReader } from '../../src/os/linux/process-reader.ts'
import { scratchFolder } from '../support/scratch.ts'

function madeUpProc() {
  const root = scratchFolder()
  writeFileSync(join(root, 'uptime'), '1000.00 0')
  function put(pid, name, { state = 'S', ticks = 100, cmdline = name } = {}) {
    mkdirSync(join(root, String(pid)), { recursive: true })
    writeFileSync(join(root, `${pid}/stat`), `${pid} (${name}) ${state} 1 ${'0 '.repeat(17)}${ticks} 0 0`)
    writeFileSync(join(root, `${pid}/cmdline`), cmdline)
  }
  return { root, put }
}

test("reads odd names and titles, and leaves out zombies and other users' processes", () => {
  const { root, put } = madeUpProc()
  put(5, 'a) S (b', { cmdline: 'pi\0\0\0\0' })
  put(6, 'dead', { state: 'Z' })
  const [ours, theirs] = [new CachingTable(procReader(root)), new CachingTable(procReader(root, process.getuid() + 1))]
  for (const table of [ours, theirs]) table.refresh(true)
  expect(ours.all()).toMatchObject([{ pid: 5, name: 'a) S (b', argv: ['pi'], ppid: 1, startStamp: '100' }])
  expect(theirs.all()).toEqual([])
})

test('rereads a young process at every refresh, and an old one only at a thorough refresh', () => {
  const { root, put } = madeUpProc()
  const table = new CachingTable(procReader(root))
  const names = (thorough) => (
    table.refresh(thorough),
    table
      .all()
      .map(({ name }) => name)
      .sort()
  )
  put(5, 'bash')
  put(6, 'node', { ticks: 99_900 })
  names(false)
  put(5, 'claude')
  put(6, 'codex', { ticks: 99_900 })
  expect(names(false)).toEqual(['bash', 'codex'])
  expect(names(true)).toEqual(['claude', 'codex'])
})

test('an old process that has died and is never reaped leaves the table', () => {
  const { root, put } = madeUpProc()
  const table = new CachingTable(procReader(root))
  put(5, 'gemini')
  table.refresh(true)
  put(5, 'gemini', { state: 'Z' })
  expect(table.isRunning(5)).toBe(false)
  table.refresh(false)
  expect(table.all()).toEqual([])
})

test('tells a suspended process from one that is traced, or only named so', () => {
  const { root, put } = madeUpProc()
  put(5, 'claude', { state: 'T' })
  put(6, 'claude', { state: 't' })
  put(7, 'a) T (b')
  expect([5, 6, 7, 8].map((pid) => new CachingTable(procReader(root)).isSuspended(pid))).toEqual([
    true,
    false,
    false,
    false,
  ])
})

test("lists the processes after the kernel's last pid has changed, and not while nothing has, unless thorough", () => {
  const { root, put } = madeUpProc()
  const lastPid = join(root, 'sys/kernel/ns_last_pid')
  mkdirSync(dirname(lastPid), { recursive: true })
  const reader = procReader(root)
  const [table, listings] = [new CachingTable(reader), spyOn(reader, 'pids')]
  function pidsAfter(pid, thorough = false) {
    writeFileSync(lastPid, `${pid}\n`)
    table.refresh(thorough)
    return [table.all().map((process) => process.pid), listings.mock.calls.length]
  }
  put(5, 'claude')
  expect(pidsAfter(5)).toEqual([[5], 1])
  expect(pidsAfter(5)).toEqual([[5], 1])
  // One goes as another comes, so the count stays.
  rmSync(join(root, '5'), { recursive: true })
  put(6, 'codex')
  expect(pidsAfter(6)).toEqual([[6], 2])
  expect(pidsAfter(6, true)).toEqual([[6], 3])
})

test('lists the processes every time on a kernel that does not tell its last pid', () => {
  const reader = procReader(madeUpProc().root)
  const [table, listings] = [new CachingTable(reader), spyOn(reader, 'pids')]
  for (let times = 0; times < 3; times++) table.refresh(false)
  expect(listings).toHaveBeenCalledTimes(3)
})
