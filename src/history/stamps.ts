// How a source stood when it was last read. The index and the count of usage each keep their own stamps.
import type { Stats } from 'node:fs'
import type { Source } from '../toolkit/history/history.ts'

export const stampOf = (stats?: Stats): string => (stats ? `${stats.size} ${stats.mtimeMs}` : '-')

/** Whether a source had last been written before `time`, by a stored stamp that begins with its reader's version. */
export function wasSilentBefore({ companions }: Source, stamp: string | undefined, time: number | undefined): boolean {
  // A database's own file stays as it is while its write-ahead log grows.
  if (time === undefined || companions) return false
  return Number(stamp?.split(/[ ,]/, 3)[2]) < time
}
