import { statSync } from 'node:fs'

/** Nothing for a path that is missing or out of reach. */
export function modifiedAt(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.mtimeMs
  } catch {
    return undefined
  }
}
