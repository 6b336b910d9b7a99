// Scans and searches run in a child, so that the caller neither waits for them nor keeps SQLite in its memory.
import { type ChildOptions, runChild } from '../os/self/child.ts'
import { ownScript, variablesFor } from '../os/self/start.ts'
import type { Machine } from '../toolkit/machine.ts'
import type { Hit, Search } from './entry.ts'
import { type Roots, rootsNow } from './roots.ts'
import type { UsagePlaces } from './usage/update.ts'

/** A scan and a count of usage, whose one result is a list of `FolderStamp`s; or a scan and a search, whose results are `Hit`s. */
export interface HistoryJob {
  roots: Roots
  /** It counts usage alone, and leaves the index as it is. */
  skipsIndex?: boolean
  /** For a routine scan, which checks neither the index's pages nor the logs that were last written before this time. */
  skipsBefore?: number
  search?: Search
}

/** What last went wrong with the index. The page shows it until the user asks for a scan, so that it is not missed. */
let warning: string | undefined
export const indexWarning = (): string | undefined => warning
export const noteIndexWarning = (message: string): void => void (warning = message)

export async function inChild<Result>(
  places: UsagePlaces,
  job: HistoryJob,
  options: ChildOptions<Result> = {},
): Promise<void> {
  const { home, variables, dataFolder, settingsPath } = places
  const note = job.search ? undefined : noteIndexWarning
  await runChild(ownScript('history/child-entry.ts'), {
    ...options,
    input: { job, places: { home, variables, dataFolder, settingsPath } },
    // Only a search runs long enough to gain from the JIT.
    variables: job.search ? variablesFor(['search']) : { BUN_JSC_useJIT: '0' },
    onWarning(message) {
      note?.(message)
      options.onWarning?.(message)
    },
  }).catch((error: Error) => {
    note?.(error.message)
    throw error
  })
}

/** Newest first, a hit for each session in the index. It resolves when all is searched, or on `signal`. */
export const searchInChild = (
  machine: Machine,
  search: Search,
  onResult: (hit: Hit) => void,
  signal?: AbortSignal,
): Promise<void> => inChild(machine, { roots: {}, search }, { onResult, signal })

export function rescanInChild(machine: Machine): Promise<void> {
  warning = undefined
  return inChild(machine, { roots: rootsNow(machine) })
}
