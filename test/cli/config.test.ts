import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { expect, test } from 'bun:test'
import { Cli } from '../support/cli.ts'
import { posixTest } from '../support/systems.ts'

const FILE = '.config/whosup/config.json'
const read = (cli) => readFileSync(cli.path(FILE), 'utf8')

test('lists the defaults without writing anything', () => {
  const cli = new Cli()
  expect(cli.run('config').stdout).toMatch(/^codex\.socket +true +Listen/m)
  expect(readdirSync(cli.home)).toEqual([])
})

test('sets and gets each kind of value, in a versioned file', () => {
  const cli = new Cli()
  cli.run('config', 'set', 'codex.socket', 'off')
  cli.run('config', 'set', 'claude.roots', '/a b', '~/中')
  cli.run('config', 'set', 'keep_stopped', '1h')
  expect(JSON.parse(read(cli))).toEqual({
    version: 1,
    codex: { socket: false },
    claude: { roots: ['/a b', '~/中'] },
    keep_stopped: '1h',
  })
  expect(cli.run('config', 'get', 'claude.roots').stdout).toBe('["/a b","~/中"]\n')
  expect(readdirSync(cli.path('.config/whosup'))).toEqual(['config.json'])
  if (process.platform !== 'win32') expect(statSync(cli.path(FILE)).mode & 0o777).toBe(0o600)
})

test.each([
  ['DE', 'de'],
  ['pt-BR', 'pt'],
  ['zh-CN', 'zh-Hans'],
  ['zh_TW.UTF-8', 'zh-Hant'],
  ['auto', 'auto'],
])('stores the language %s as %s', (typed, language) => {
  const cli = new Cli()
  cli.run('config', 'set', 'language', typed)
  expect(JSON.parse(read(cli))).toEqual({ version: 1, language })
})

posixTest('keeps unknown keys, comments, line endings, the mode and a link', () => {
  const cli = new Cli()
  const before = '{\r\n  // mine\r\n  "version": 1,\r\n  "future": [1, 2],\r\n  "codex.socket": true,\r\n}\r\n'
  cli.write('dotfiles/whosup.json', before)
  chmodSync(cli.path('dotfiles/whosup.json'), 0o640)
  mkdirSync(cli.path('.config/whosup'), { recursive: true })
  symlinkSync(cli.path('dotfiles/whosup.json'), cli.path(FILE))
  expect(cli.run('config', 'set', 'codex.socket', 'false').status).toBe(0)
  expect(read(cli)).toBe(before.replace('true', 'false'))
  expect(lstatSync(cli.path(FILE)).isSymbolicLink()).toBe(true)
  expect(statSync(cli.path(FILE)).mode & 0o777).toBe(0o640)
})

test.each([
  ['a byte order mark', '\ufeff{"keep_stopped":"1h"}', '1h'],
  ['nothing', '', '10m'],
  ['only a comment', '// { later }', '10m'],
])('reads and changes a file with %s', (_, content, value) => {
  const cli = new Cli()
  cli.write(FILE, content)
  expect(cli.run('config', 'get', 'keep_stopped').stdout).toBe(`${value}\n`)
  cli.run('config', 'set', 'keep_stopped', 'off')
  expect(cli.run('config', 'get', 'keep_stopped').stdout).toBe('off\n')
})

test.each([
  [['keep_stopped', '2h'], 'keep_stopped cannot be "2h": it takes one of off, 1m, 10m, 1h'],
  [['language', 'nl-NL'], 'language cannot be "nl-NL": it takes one of auto'],
  [['codex.socket', 'maybe'], 'it takes true or false'],
  [['claude.roots', 'relative'], 'each absolute or starting with ~/'],
  [['__proto__.x', '1'], 'there is no setting "__proto__.x". The settings are keep_stopped'],
])('refuses to set %j', (words, message) => {
  const cli = new Cli()
  expect(cli.run('config', 'set', ...words)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) })
  expect(readdirSync(cli.home)).toEqual([])
})

test('names a wrong value in the file, and runs on', () => {
  const cli = new Cli()
  cli.write(FILE, { codex: { socket: 'no' } })
  const { status, stdout, stderr } = cli.run('status', '--json')
  expect(status).toBe(0)
  expect(stderr).toContain('codex.socket has a wrong value: it takes true or false')
  expect(JSON.parse(stdout).health).toEqual([{ agent: 'whosup', problem: 'bad-settings', count: 1 }])
})

test.each(
  [
    ['{\n  "a": 1\n  "b": 2\n}', 'not valid JSON at line 3, column 3: comma expected'],
    ['[]', 'must hold one JSON object'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'save it as UTF-8'],
    ['{"codex": false}', 'codex must be an object'],
    ['{"codex": {}, "codex": {"socket": true}}', 'twice'],
    [' '.repeat(2 ** 20 + 1), 'limit of 1 MB'],
  ].map(([content, message]) => [message, content]),
)('never overwrites a file of which it says "%s"', (message, content) => {
  const cli = new Cli()
  cli.write(FILE, content)
  const { status, stderr } = cli.run('config', 'set', 'codex.socket', 'false')
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)])
  expect(stderr).toContain(cli.path(FILE))
  expect(readFileSync(cli.path(FILE)).equals(Buffer.from(content))).toBe(true)
})

test.each(['status', 'tray'])('%s refuses a --data-dir that is a file, or lies inside one', (command) => {
  const cli = new Cli()
  cli.run('config', 'set', 'keep_stopped', '1h')
  for (const folder of [cli.path(FILE), cli.path(`${FILE}/data`)]) {
    const { status, stderr } = cli.run(command, '--data-dir', folder)
    expect([status, stderr]).toEqual([2, `whosup: --data-dir: ${cli.path(FILE)} is not a folder\n`])
  }
})
