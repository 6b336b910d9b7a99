// Builds the single-file executables, each with its .sha256: all six, or those named.
//   npm run executables -- [--out DIR] [linux-x64 darwin-arm64 windows-x64 …]
import { $ } from 'bun'
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { executableName, type Target, TARGETS } from '../../src/app/update/update.ts'
import { LANGUAGE_TAGS } from '../../src/core/languages.ts'
import { ASSETS, EXTENSION, SECOND_THREAD, UI_WORKER } from '../../src/os/self/assets.ts'
import { buildExtension, buildPage, buildPlugin } from '../../src/os/self/build.ts'
import { PACKAGE_FOLDER } from '../../src/os/self/start.ts'
import { writeChecksum } from './checksum.ts'

const SOURCES = join(PACKAGE_FOLDER, 'src')
/** Notifications name a time of day in the user's language. */
const LOCALES = [...new Set(LANGUAGE_TAGS.map((tag) => tag.split('-')[0]))]
const scratch = mkdtempSync(join(tmpdir(), 'whosup-build-'))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))

async function gatherAssets(): Promise<string> {
  const folder = join(scratch, ASSETS)
  mkdirSync(join(folder, 'ui/web'), { recursive: true })
  await buildPage(join(folder, 'ui/web'))
  await Bun.write(join(folder, EXTENSION), await buildExtension())
  for (const path of new Bun.Glob('**').scanSync(SOURCES)) {
    if (basename(path) === 'plugin.ts')
      await Bun.write(join(folder, dirname(path), 'plugin.js'), await buildPlugin(basename(dirname(path))))
    else if (!/^ui[\\/]web[\\/]|\.(ts|md)$/.test(path)) cpSync(join(SOURCES, path), join(folder, path))
  }
  return folder
}

/** The same Bun as the package's, from npm. */
async function bunFor(target: Target): Promise<string> {
  const name = `@oven/bun-${target.replace('arm64', 'aarch64')}`
  const program = target.startsWith('windows') ? 'bin/bun.exe' : 'bin/bun'
  const installed = join(PACKAGE_FOLDER, 'node_modules', name, program)
  if (existsSync(installed)) return installed
  const archive = await $`npm pack --silent ${name}@${Bun.version}`.cwd(scratch).text()
  await $`tar xzf ${archive.trim()}`.cwd(scratch)
  return join(scratch, 'package', program)
}

/** dbus-native loads these two packages at its start, for features that whosup does not use. They are emptied. */
async function configWithoutUnused(): Promise<string> {
  const [path, empty] = [join(scratch, 'tsconfig.json'), ['./empty.cjs']]
  await Bun.write(join(scratch, 'empty.cjs'), 'module.exports = {}')
  await Bun.write(path, JSON.stringify({ compilerOptions: { paths: { long: empty, xml2js: empty } } }))
  return path
}

async function build(target: Target, assets: string, outfile: string): Promise<void> {
  const entries = ['cli/executable.ts', SECOND_THREAD, ...(target.startsWith('windows') ? [UI_WORKER] : [])]
  const flags = [
    ['--compile', `--target=bun-${target}`, `--compile-executable-path=${await bunFor(target)}`],
    // As the launcher's flags: nothing of the current folder is loaded.
    ['--no-compile-autoload-dotenv', '--no-compile-autoload-bunfig'],
    // Only the code that a command needs is loaded, and none is parsed. Names are kept for the log's sake.
    ['--splitting', '--bytecode', '--format=esm', '--minify-whitespace', '--minify-syntax'],
    ['--define=Bun.isStandaloneExecutable=true', '--trim', `--trim-locales=${LOCALES.join()}`],
    [`--tsconfig-override=${await configWithoutUnused()}`],
    [`--root=${SOURCES}`, `--asset=${assets}`, `--outfile=${outfile}`],
  ]
  await $`${process.execPath} build ${flags.flat()} ${entries}`.cwd(SOURCES)
}

const { values, positionals } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true })
const unknown = positionals.find((name) => !TARGETS.some((target) => target === name))
if (unknown) throw new Error(`${unknown} is none of ${TARGETS.join(', ')}`)
const assets = await gatherAssets()
for (const target of positionals.length > 0 ? (positionals as Target[]) : TARGETS) {
  const path = resolve(values.out ?? join(PACKAGE_FOLDER, 'dist'), executableName(target))
  mkdirSync(dirname(path), { recursive: true })
  await build(target, assets, path)
  await writeChecksum(path)
  console.log(`${basename(path)}: ${(statSync(path).size / 1e6).toFixed(1)} MB`)
}
