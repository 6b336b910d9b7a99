import { expect, test } from 'bun:test'
import { spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { WORTH_SHARING } from '../../src/history/search.ts'
import { transcriptPath, turn } from '../history/support.ts'
import { Cli } from '../support/cli.ts'
import { jsonLines } from '../support/scratch.ts'
import { posixTest } from '../support/systems.ts'

const FOLDER = "it's $(a) 商店"

/** Its `claude` only says how it was started. */
function setUp(root) {
  const cli = new Cli()
  const cwd = cli.path(FOLDER)
  mkdirSync(cwd)
  cli.write('bin/claude', '#!/bin/sh\necho "$(pwd)|${CLAUDE_CONFIG_DIR-unset}|$#|$*"\nexit 7\n')
  chmodSync(cli.path('bin/claude'), 0o755)
  Object.assign(cli.env, { PATH: `${cli.path('bin')}:/usr/bin:/bin`, TZ: 'Asia/Shanghai' })
  const add = (id, about) => cli.write(transcriptPath(id, root), turn({ cwd, ...about }))
  add('aaaaaaaa-1', { title: 'Fix \x1b[31mthe cart' })
  add('aaaaaaaa-2', { prompt: 'Water the Ferns', at: '2026-03-02T17:30:00Z' })
  return { cli, cwd, add }
}

const idsOf = ({ stdout }) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line).id)

test('scan shows each source with its count', () => {
  const { stdout, stderr } = setUp().cli.run('scan')
  expect(stdout).toMatch(
    /^Claude Code +~[\\/].claude +2 sessions +ok\nCodex +~[\\/].codex +not found\n[^]*In all: 2 sessions\n$/,
  )
  expect(stderr).toBe('')
})

test('list goes by local day, with ids long enough to tell apart', () => {
  expect(setUp().cli.run('list').stdout).toBe(`Tuesday, 2026-03-03
  01:30  Claude Code  Untitled          ${join('~', FOLDER)}  aaaaaaaa-2

Monday, 2026-03-02
  18:00  Claude Code  Fix [31mthe cart  ${join('~', FOLDER)}  aaaaaaaa-1
`)
})

test.each([
  [[], '21'],
  [['CART'], '1'],
  [['ferns'], ''],
  [['--agent', 'codex'], ''],
  [['--project', FOLDER], '21'],
  [['--project', '.'], '21'],
  [['--since', '2026-03-03'], '2'],
  [['--until', '2026-03-02'], '1'],
  [['--until', '2026-03-02 17:59'], ''],
  [['-n', '1'], '2'],
])('list --json %j', (args, ends) => {
  const ids = idsOf(setUp().cli.run('list', '--json', ...args))
  expect(ids.map((id) => id.at(-1)).join('')).toBe(ends)
})

test.each([['--since=soon'], ['--since=2026-02-30'], ['--limit=0'], ['--agent=nobody']])(
  'list %s is wrong use',
  (flag) => {
    expect(new Cli().run('list', flag)).toMatchObject({ status: 2, stdout: '' })
  },
)

test('search shows what was said around the text, unless it is turned off', () => {
  const { cli } = setUp()
  expect(cli.run('search', 'the', 'ferns').stdout).toMatch(/^2026-03-03 01:30 .*aaaaaaaa-2\n {2}Water the Ferns\n$/)
  expect(idsOf(cli.run('search', 'mended', '--json', '--limit', '1'))).toEqual(['aaaaaaaa-2'])
  cli.run('config', 'set', 'history.read_conversations', 'false')
  expect(cli.run('search', 'ferns')).toMatchObject({ status: 1, stdout: '' })
})

posixTest('resume runs the agent in the start folder with no shell, and the printed line does the same', () => {
  const { cli, cwd, add } = setUp('work profile')
  cli.run('config', 'set', 'claude.roots', '~/work profile')
  add('b; echo *')
  const stdout = `${cwd}|${cli.path('work profile')}|2|--resume b; echo *\n`
  expect(cli.run('resume', 'b')).toMatchObject({ status: 7, stdout })
  const line = cli.run('resume', 'b', '--print').stdout
  expect(spawnSync('sh', ['-c', line], { env: cli.env, encoding: 'utf8' }).stdout).toBe(stdout)
})

posixTest("a session of the default folder is not led astray by the shell's own profile", () => {
  const { cli, cwd } = setUp()
  cli.env.CLAUDE_CONFIG_DIR = cli.path('other')
  expect(cli.run('resume', 'aaaaaaaa-1').stdout).toBe(`${cwd}|unset|2|--resume aaaaaaaa-1\n`)
})

test.each([
  ['nobody', 'no session has an id', () => {}],
  ['aaaa', 'could be aaaaaaaa-2 (claude) or aaaaaaaa-1 (claude)', () => {}],
  ['--yolo', 'taken for a flag', ({ add }) => add('--yolo')],
  ['aaaaaaaa-1', 'is gone', ({ cwd }) => rmSync(cwd, { recursive: true })],
  ['aaaaaaaa-1', 'has deleted it', ({ cli }) => rmSync(cli.path('.claude'), { recursive: true })],
  ['child', 'sub-agent', ({ cli }) => cli.write(transcriptPath('aaaaaaaa-1/subagents/agent-child'), turn())],
  [
    'dsh',
    'has no command',
    ({ cli }) => cli.write('.dsh/sessions/x/dsh/session.jsonl', jsonLines({ type: 'session' })),
  ],
  ['aaaaaaaa-1', 'not installed', ({ cli }) => (cli.env.PATH = cli.home)],
])('resume %s says why not: %s', (id, why, change) => {
  const made = setUp()
  made.cli.run('scan')
  change(made)
  expect(made.cli.run('resume', '--', id)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(why),
  })
})

test('a search that two threads share gives each hit once, newest first, and keeps to its limit', () => {
  const cli = new Cli()
  const ids = Array.from({ length: WORTH_SHARING }, (_, index) => `s${index}`)
  for (const [index, id] of ids.entries())
    cli.write(transcriptPath(id), turn({ at: new Date(Date.UTC(2026, 2, 2) - index * 1000).toISOString() }))
  expect(idsOf(cli.run('search', 'mended', '--json'))).toEqual(ids)
  expect(idsOf(cli.run('search', 'mended', '--json', '--limit', '150'))).toEqual(ids.slice(0, 150))
})
