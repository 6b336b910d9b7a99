// The app runs from a bundle, made as it starts. That keeps Bun's transpiler and resolver, 3 MB, out of its memory,
// and an upgrade cannot change the code that it has yet to load.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { NO_GC_THREADS } from '../../bin/runtime.cjs'
import { bundlesFolder } from '../os/self/control-client.ts'
import { HANDED_OVER, OWN_PROGRAM, ownVariables } from '../os/self/start.ts'
import { leanLibraries } from './lean-libraries.ts'

const SOURCES = join(import.meta.dir, '..')

/** These are imported lazily by code that the app shares, but never by the app. */
const NEVER_LOADED = /^\.\/(install|history|bundle|build|status)\.ts$/

const appOnly: Bun.BunPlugin = {
  name: 'app only',
  setup(builder) {
    builder.onResolve({ filter: /\/run\.ts$/ }, ({ path, resolveDir }) =>
      join(resolveDir, path) === join(SOURCES, 'cli/run.ts')
        ? { path: join(SOURCES, 'cli/run-bundled.ts') }
        : undefined,
    )
    // They stay with the sources, so an import that does come finds them there.
    builder.onResolve({ filter: NEVER_LOADED }, ({ path, resolveDir, kind }) =>
      kind === 'dynamic-import' ? { path: join(resolveDir, path), external: true } : undefined,
    )
  },
}

const ENTRY = 'whosup.mjs'
/** Bun would read these in a module's path as a separator, a query or a fragment. */
const MISREAD = /[\\?#]/

/** Modules go on finding the package's files, such as the scripts of their children. */
const keepFolders: Bun.BunPlugin = {
  name: 'keep folders',
  setup: (builder) =>
    void builder.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      loader: 'ts',
      contents: (await Bun.file(path).text()).replaceAll(/import\.meta\.dir\b/g, () => JSON.stringify(dirname(path))),
    })),
}

async function writeBundle(parent: string): Promise<string> {
  const { outputs } = await Bun.build({
    entrypoints: [Bun.main],
    target: 'bun',
    splitting: true,
    naming: { entry: ENTRY, chunk: '[hash].mjs' },
    minify: true,
    define: { WHOSUP_SOURCE_PROGRAM: JSON.stringify(OWN_PROGRAM) },
    plugins: [appOnly, keepFolders, leanLibraries],
  })
  const texts = await Promise.all(outputs.map((output) => output.text()))
  const folder = join(parent, Bun.hash(texts.toSorted().join()).toString(36))
  if (!existsSync(folder)) {
    const part = `${folder}.${process.pid}`
    mkdirSync(part, { recursive: true, mode: 0o700 })
    outputs.forEach(({ path }, index) => writeFileSync(join(part, basename(path)), texts[index] ?? ''))
    // Another start may have been quicker.
    await rename(part, folder).catch(() => rm(part, { recursive: true, force: true }))
  }
  return join(folder, ENTRY)
}

/**
 * With the JIT on, Bun can call the system's library, and collects young objects by themselves, which saves a third of the
 * CPU at rest. Its compilers would cost 4 MB and more, and save nothing.
 */
const JIT_WITHOUT_COMPILERS = {
  BUN_JSC_useJIT: '1',
  BUN_JSC_useBaselineJIT: '0',
  BUN_JSC_useDFGJIT: '0',
  BUN_JSC_useRegExpJIT: '0',
}

/** Replaces this process by the same command, bundled. It returns only where that cannot be done. */
export async function continueBundled(dataFolder: string, command: unknown): Promise<void> {
  if (MISREAD.test(dataFolder) || process.platform === 'win32') return
  const { execPath, execArgv, argv } = process
  const entry = await writeBundle(bundlesFolder(dataFolder))
  if (!existsSync(entry)) throw new Error(`${entry} could not be written`)
  process.execve?.(execPath, [execPath, ...execArgv, entry, ...argv.slice(2)], {
    ...ownVariables(),
    ...NO_GC_THREADS,
    ...(process.platform === 'linux' && JIT_WITHOUT_COMPILERS),
    // Bun would otherwise let the heap grow to 8 MB before it collects.
    BUN_JSC_largeHeapSize: String(2 * 2 ** 20),
    // Garbage would otherwise grow the heap to two or three times its live size. Both set the same limit:
    // Bun reads the factor on machines with less than 16 GB, and the increase on larger ones.
    BUN_JSC_smallHeapGrowthFactor: '1.7',
    BUN_JSC_heapGrowthMaxIncrease: '0.7',
    // Those limits start the collections that are needed, so few need come by the clock.
    BUN_GC_TIMER_INTERVAL: '300000',
    // Each file is parsed once, so these caches would only hold memory.
    BUN_JSC_useCodeCache: '0',
    BUN_JSC_useSourceProviderCache: '0',
    // Threads that only read the bundle's files would stay.
    BUN_FEATURE_FLAG_DISABLE_ASYNC_TRANSPILER: '1',
    [HANDED_OVER]: JSON.stringify(command),
    // Freed memory goes back at once, and no thread wakes to return it later.
    MIMALLOC_PURGE_DELAY: '0',
  })
}
