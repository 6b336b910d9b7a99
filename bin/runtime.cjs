/** No cache under ~/.bun, and no crash report to Bun's makers. */
const NO_TRACES = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0', BUN_ENABLE_CRASH_REPORTING: '0' }
exports.NO_TRACES = NO_TRACES

/** Garbage is collected without threads of its own, which a heap of a few megabytes does not need. */
const NO_GC_THREADS = { BUN_JSC_useConcurrentGC: '0', BUN_JSC_numberOfGCMarkers: '1' }
exports.NO_GC_THREADS = NO_GC_THREADS

/** These go through the whole history and then end, so speed counts for more than memory. */
const BULK_COMMANDS = new Set(['scan', 'list', 'usage', 'search', 'show'])
/** The JIT's last tier would not repay its own work. The others are named because a child may inherit the opposite. */
const FOR_SPEED = {
  BUN_JSC_useJIT: '1',
  BUN_JSC_useDFGJIT: '1',
  BUN_JSC_useFTLJIT: '0',
  // Those threads would take the second processor from the compiler, or from a second thread of ours.
  ...NO_GC_THREADS,
}

/**
 * Without the JIT Bun needs a quarter less memory. Calls into macOS and Windows need its first tier.
 * @param {NodeJS.Platform} platform
 */
const forMemory = (platform) => ({ [platform === 'linux' ? 'BUN_JSC_useJIT' : 'BUN_JSC_useDFGJIT']: '0' })

/**
 * The variables that Bun is started with, by the launcher, the app and the hooks alike.
 * @param {NodeJS.Platform} platform
 * @param {readonly string[]} [args]
 * @returns {Record<string, string>}
 */
exports.runtimeVariables = (platform, args = []) => ({
  ...(args.some((word) => BULK_COMMANDS.has(word)) ? FOR_SPEED : forMemory(platform)),
  // A search has one hot loop, which gains even from the last tier.
  ...(args.includes('search') && { BUN_JSC_useFTLJIT: '1' }),
  // For half a minute after any work, Bun would otherwise collect garbage every second.
  BUN_GC_TIMER_INTERVAL: '30000',
  ...NO_TRACES,
})

/**
 * Without these flags, Bun would load the current folder's bunfig.toml and .env, which may be a stranger's.
 * @param {string} emptyConfig
 */
exports.isolation = (emptyConfig) => ['--no-env-file', '--no-install', `--config=${emptyConfig}`]
