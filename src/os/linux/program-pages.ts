// Most of Bun's program is touched only as the app starts, yet those pages stay mapped, and with each of them the kernel
// maps its neighbours. Letting go of them loses nothing: one that is needed again comes back from the system's cache.
import { dlopen } from 'bun:ffi'
import { readFileSync } from 'node:fs'

const MADV_DONTNEED = 4
/** In smaps, a file's machine code of which no page has been changed, so that the file holds all of it. */
const CODE =
  /^([\da-f]+)-([\da-f]+) r-xp \S+ \S+ [1-9].*\n(?:[A-Z].*\n)*?Anonymous: +0 kB\n(?:[A-Z].*\n)*?Swap: +0 kB/gm

/** Without the JIT this throws, and so the import fails. */
const libc = dlopen('libc.so.6', { madvise: { args: ['u64', 'u64', 'i32'], returns: 'i32' } })

export function releaseProgramPages(): void {
  for (const [, from, to] of readFileSync('/proc/self/smaps', 'latin1').matchAll(CODE))
    libc.symbols.madvise(BigInt(`0x${from}`), BigInt(`0x${to}`) - BigInt(`0x${from}`), MADV_DONTNEED)
}
