import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, statSync, utimesSync } from 'node:fs'
import { expect, test } from 'bun:test'
import { DATA, HookedHome } from '../hooks/hooked-home.ts'
import { ENTRY } from '../support/cli.ts'
import { until } from '../support/scratch.ts'
import { posixTest } from '../support/systems.ts'

const report = (home, state, ...more) =>
  home.run('report', '--agent', 'My Build', '--id', 'a/1', '--state', state, ...more)
const rows = (home) => JSON.parse(home.run('status', '--json').stdout).sessions

test('a script appears like any agent, in each state, and keeps its title and folder', () => {
  const home = new HookedHome()
  const first = report(home, 'working', '--title', 'Nightly\x1b\nrun', '--cwd', 'shop')
  expect(first).toMatchObject({ status: 0, stdout: '', stderr: '' })
  for (const state of ['approval', 'question', 'working', 'error', 'ready']) {
    report(home, state)
    expect(rows(home)).toMatchObject([{ agent: 'My Build', id: 'a/1', state, title: 'Nightly run', project: 'shop' }])
  }
  report(home, 'stopped')
  expect(rows(home)).toEqual([])
})

test('a running watch sees it come, and stop with its process', async () => {
  const home = new HookedHome()
  const script = await home.processes.standIn('build', { HOME: home.home })
  const snapshots = home.watch()
  await until(() => snapshots.length > 0)
  report(home, 'working', '--pid', String(script.pid))
  await until(() => snapshots.at(-1).sessions[0]?.state === 'working')
  expect(snapshots.at(-1).sessions[0].pid).toBe(script.pid)
  script.kill()
  await once(script, 'exit')
  await until(() => snapshots.at(-1).sessions[0]?.state === 'stopped')
})

test.each([
  [['--agent', 'a', '--id', '1'], 2, '--state is needed'],
  [['--agent', 'a', '--id', '1', '--state', 'busy'], 2, 'one of approval'],
  [['--agent', ' ', '--id', '1', '--state', 'ready'], 2, '--agent is needed'],
  [['--agent', 'a\nb', '--id', '1', '--state', 'ready'], 2, 'one line'],
  [['--agent', 'a', '--id', 'é'.repeat(91), '--state', 'ready'], 2, 'limit of 180 bytes'],
  [['--agent', 'a', '--id', '1', '--state', 'ready', '--pid', 'me'], 2, '--pid cannot be "me"'],
  [['--agent', 'a', '--id', '1', '--state', 'ready', '--pid', '4242'], 1, 'no process of yours'],
])('wrong use is named, and stores nothing (%#)', (args, status, message) => {
  const home = new HookedHome()
  expect(home.run('report', ...args)).toMatchObject({ status, stderr: expect.stringContaining(message) })
  expect(home.reports()).toEqual({})
})

posixTest("reports are private, and a new session clears away those over a week old, other agents' too", () => {
  const home = new HookedHome()
  const folder = home.path(`${DATA}/reports`)
  for (const [name, days] of Object.entries({ 'build/old': 8, 'build/recent': 6, 'gone/old': 8, 'quiet/recent': 6 })) {
    home.write(`${DATA}/reports/${name}.jsonl`, '')
    const time = Date.now() / 1000 - days * 86_400
    for (const path of [`${name}.jsonl`, name.split('/')[0]]) utimesSync(`${folder}/${path}`, time, time)
  }
  home.run('report', '--agent', 'build', '--id', 'new', '--state', 'ready')
  expect(Object.keys(home.reports())).toEqual(['build/new', 'build/recent', 'quiet/recent'])
  expect(readdirSync(folder)).not.toContain('gone')
  expect(statSync(`${folder}/build/new.jsonl`).mode & 0o777).toBe(0o600)
})

test("in a data folder of the user's choice, their own files are never cleared away", () => {
  const home = new HookedHome()
  const files = ['reports/2019/tax.pdf', 'reports/notes.txt', 'hook/mine.sh']
  for (const file of files) home.write(file, 'mine')
  for (const path of [...files, 'reports/2019']) utimesSync(home.path(path), 1, 1)
  expect(report(home, 'ready', '--data-dir', '.').status).toBe(0)
  expect(home.hooks('uninstall', '--data-dir', '.').status).toBe(0)
  expect(files.map(home.read)).toEqual(['mine', 'mine', 'mine'])
})

test.each([
  [['--provider', 'cursor'], '{}\n', ['cursor/c1']],
  [['--provider', 'cursor', '--unknown', 'word'], '{}\n', ['cursor/c1']],
  [['--provider', 'cursor', '--home', 'nowhere'], '{}\n', []],
  [['--provider', 'nobody'], '', []],
  [['--provider'], '', []],
])('whosup hook %j exits 0 and decides nothing', (args, stdout, stored) => {
  const home = new HookedHome()
  const input = JSON.stringify({ hook_event_name: 'stop', conversation_id: 'c1' })
  const options = { env: home.env, cwd: home.home, encoding: 'utf8', input }
  expect(spawnSync(process.execPath, [ENTRY, 'hook', ...args], options)).toMatchObject({
    status: 0,
    stdout,
    stderr: '',
  })
  expect(Object.keys(home.reports())).toEqual(stored)
})
