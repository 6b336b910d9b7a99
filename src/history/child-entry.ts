// A short-lived process that scans and counts usage, or scans and searches.
import type { Database } from 'bun:sqlite'
import { answerParent } from '../os/self/child.ts'
import type { HistoryJob } from './child.ts'
import type { FolderStamp } from './keep-current.ts'
import type { Stored } from './queries.ts'
import type { ScannedRoot } from './scan.ts'
import type { UsagePlaces } from './usage/update.ts'

async function scanAndCount(
  { roots, skipsIndex, skipsBefore }: HistoryJob,
  places: UsagePlaces,
): Promise<FolderStamp[]> {
  const [{ warnOfIndex, withIndex }, { stampFolders }, { scan }] = await Promise.all([
    import('./index-file.ts'),
    import('./keep-current.ts'),
    import('./scan.ts'),
  ])
  const startedAt = Date.now()
  const scanInto = (db: Database): Promise<ScannedRoot[]> => scan(db, places, roots, { skipsBefore })
  const listed = skipsIndex ? [] : await withIndex(places.dataFolder, scanInto, { checksPages: !skipsBefore })
  const stamps = stampFolders(listed, startedAt)
  const { updateUsage } = await import('./usage/update.ts')
  await updateUsage(places, roots, { skipsBefore, warn: warnOfIndex })
  return stamps
}

/** The index knows only a session's last model. */
async function withModels(places: UsagePlaces, all: readonly Stored[]): Promise<Stored[]> {
  const { entriesWithUsage } = await import('./usage/update.ts')
  const entries = await entriesWithUsage(
    places,
    all.map(({ entry }) => entry),
  )
  return all.map((stored, index) => ({ ...stored, entry: entries[index] ?? stored.entry }))
}

async function storedNow({ roots, search }: HistoryJob, places: UsagePlaces): Promise<Stored[]> {
  const { allStored, scanAndQuery } = await import('./queries.ts')
  const indexed = await scanAndQuery(places, roots, allStored)
  return search?.filter.model ? withModels(places, indexed) : indexed
}

await answerParent(async ({ job, places }: { job: HistoryJob; places: UsagePlaces }, send) => {
  const { search } = job
  if (!search) return scanAndCount(job, places)
  const { searchIndexed } = await import('./search.ts')
  const warn = (message: string): void => void process.stderr.write(`${message}\n`)
  for await (const hit of searchIndexed(await storedNow(job, places), search, places, warn)) await send(hit)
  return undefined
})
