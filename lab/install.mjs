// Installs the real agents, and the Node that runs them, each into a folder of its own.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { DRIVERS } from './drivers.mjs'

const NODE_VERSION = '24.21.0'
const QUIET = ['--no-audit', '--no-fund', '--loglevel=error']

/** The latest releases have a folder of their own, so that they never replace the versions that the figures are of. */
export function agentsFolder(latest) {
  const { LAB_AGENTS, XDG_CACHE_HOME } = process.env
  const pinned = resolve(LAB_AGENTS || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'agent-lab'))
  return latest ? `${pinned}-latest` : pinned
}

/** Calls `fill` in the folder, unless an earlier call for the same packages ran to its end. */
function installOnce(folder, dependencies, fill) {
  const manifest = JSON.stringify({ private: true, dependencies })
  const stamp = join(folder, 'installed')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8').trim() === manifest) return
  console.error(`Installing into ${folder}`)
  // An install script that was cut short may have moved files, and then cannot run again.
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), `${manifest}\n`)
  fill({ cwd: folder, stdio: ['ignore', 2, 2] })
  // The sandbox's user must be able to read all of it.
  execFileSync('chmod', ['a+rX', dirname(folder)])
  execFileSync('chmod', ['-R', 'a+rX', folder])
  writeFileSync(stamp, `${manifest}\n`)
}

/** An agent's install script may start the agent, so it gets no network, no other process and an empty home. */
function rebuild(paths, where, variables) {
  const HOME = mkdtempSync(join(tmpdir(), 'whosup-lab-home-'))
  try {
    const isolation = ['--net', '--pid', '--fork', '--mount-proc']
    const command = ['npm', 'rebuild', ...QUIET, ...paths]
    execFileSync('unshare', [...isolation, ...command], { ...where, env: { ...variables, HOME } })
  } finally {
    rmSync(HOME, { recursive: true })
  }
}

/** `npm install` drops an optional package whose script fails, but `npm rebuild` would stop there. */
function runInstallScripts(where, variables) {
  const { packages } = JSON.parse(readFileSync(join(where.cwd, 'package-lock.json'), 'utf8'))
  const scripted = Object.entries(packages)
    .map(([path, entry]) => ({ ...entry, path: join(where.cwd, path) }))
    .filter(({ path, hasInstallScript }) => hasInstallScript && existsSync(path))
  for (const { path } of scripted.filter(({ optional }) => optional)) {
    try {
      rebuild([path], { ...where, stdio: 'ignore' }, variables)
    } catch {
      console.error(`Left out ${path}, an optional package whose install script failed`)
      rmSync(path, { recursive: true })
    }
  }
  const required = scripted.filter(({ optional }) => !optional).map(({ path }) => path)
  if (required.length > 0) rebuild(required, where, variables)
}

/** Returns the version that is now installed. */
export function install(id, latest) {
  const root = agentsFolder(latest)
  installOnce(join(root, 'node'), { node: NODE_VERSION }, (where) => execFileSync('npm', ['install', ...QUIET], where))

  const driver = DRIVERS[id]
  const version = latest
    ? execFileSync('npm', ['view', driver.package, 'version'], { encoding: 'utf8' }).trim()
    : driver.version
  const packages = Object.entries({ [driver.package]: version, ...driver.peers?.(version) })
  const dependencies = Object.fromEntries(packages.sort(([a], [b]) => (a < b ? -1 : 1)))
  installOnce(join(root, id), dependencies, (where) => {
    const PATH = [join(root, 'node/node_modules/.bin'), process.env.PATH].join(delimiter)
    const flags = ['--ignore-scripts', ...QUIET, ...(driver.peers ? ['--legacy-peer-deps'] : [])]
    execFileSync('npm', ['install', ...flags], { ...where, env: { ...process.env, PATH } })
    runInstallScripts(where, { ...driver.installVariables, PATH })
  })
  return version
}
