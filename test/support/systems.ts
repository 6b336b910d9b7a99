// For a test that needs one kind of system, in a file whose other tests do not. Elsewhere it is listed as skipped.
import { test } from 'bun:test'

/** It needs a shell, a terminal, signals, links or file modes. */
export const posixTest = process.platform === 'win32' ? test.skip : test
/** Elsewhere it would open the user's real browser. */
export const linuxTest = process.platform === 'linux' ? test : test.skip
