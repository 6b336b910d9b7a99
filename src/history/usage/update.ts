// Counts what is new, leaves the latest figures for the monitors, and answers a question about the count.
import type { Database } from 'bun:sqlite'
import { existsSync } from 'node:fs'
import { readSettingsFile } from '../../config/file.ts'
import { type OwnPrice, ownPrices } from '../../config/prices.ts'
import { sessionKey } from '../../core/snapshot.ts'
import { errorCode } from '../../core/tally.ts'
import { unlessThrown } from '../../core/values.ts'
import { type RecentUsage, recentUsagePath } from '../../engine/usage-board.ts'
import { replaceFile } from '../../os/replace-file.ts'
import { isGone } from '../../toolkit/history/folders.ts'
import type { Places } from '../../toolkit/history/history.ts'
import { addLimits } from '../../toolkit/limits-file.ts'
import type { Machine } from '../../toolkit/machine.ts'
import type { Entry } from '../entry.ts'
import { warnOfIndex } from '../index-file.ts'
import type { Roots } from '../roots.ts'
import type { ScanOptions } from '../scan.ts'
import { startOfDay } from '../segments.ts'
import { type Counted, type CountingOptions, countSources } from './count.ts'
import { sumOfSlices } from './report.ts'
import { type Due, dueSources } from './sources.ts'
import { isUnavailable, storeInMemory, usagePath, withStore } from './store.ts'
import { slicesIn, usageBySession, withUsage } from './sums.ts'

export type UsagePlaces = Places & Pick<Machine, 'settingsPath'> & Partial<Pick<Machine, 'now'>>

/** Only these can be live, and a monitor holds their figures in its memory. */
const RECENT = { sessions: 300, subagents: 100, subagentsForMs: 3_600_000 }
const RECENT_KEYS = `with recursive family(key, agent, id) as (
    select * from (select key, agent, id from sessions where parent_id is null order by active_at desc limit ${RECENT.sessions})
    union select child.key, child.agent, child.id from sessions as child, family
      where child.agent = family.agent and child.parent_id = family.id)
  select key from family`
const RECENT_SESSIONS = `select agent, id from sessions where parent_id is null
  union all select * from (select agent, id from sessions where parent_id is not null and active_at > ?
    order by active_at desc limit ${RECENT.subagents})`

function recentUsage(db: Database, prices: readonly OwnPrice[], now: number): RecentUsage {
  const until = startOfDay(now, 1)
  const today = slicesIn(db, prices, { since: startOfDay(now), until })
  const found = usageBySession(db, prices, db.query(RECENT_KEYS).values().flat().map(Number))
  const wanted = db.query<{ agent: string; id: string }, [number]>(RECENT_SESSIONS).all(now - RECENT.subagentsForMs)
  const sessions = wanted.flatMap((session) => {
    const usage = found.get(sessionKey(session))?.usage
    return usage ? { ...session, ...usage } : []
  })
  return { today: today.length > 0 ? sumOfSlices(today) : undefined, until, sessions }
}

const pricesOf = ({ settingsPath }: UsagePlaces): readonly OwnPrice[] =>
  readSettingsFile(settingsPath).settings.get(ownPrices)

export interface CountOptions extends CountingOptions, Pick<ScanOptions, 'skipsBefore'> {
  /** For a command that has another purpose: if there is much to read, it reads only what changed after this time. */
  hurriesFrom?: number
  warn?: (message: string) => void
}

export interface Count extends Counted {
  db: Database
  prices: readonly OwnPrice[]
  /** Whether it has left nothing for later. */
  isWhole: boolean
}

/** About a tenth of a second's reading. */
const MUCH = 64 * 2 ** 20

async function count(db: Database, places: UsagePlaces, roots: Roots, options: CountOptions): Promise<Count> {
  const { hurriesFrom } = options
  const due: Due[] = []
  let bytes = 0
  for await (const each of dueSources(db, places, roots, options.skipsBefore)) {
    due.push(each)
    bytes += each.newBytes
    if (bytes > MUCH && hurriesFrom === Infinity) break
  }
  const isWhole = hurriesFrom === undefined || bytes <= MUCH
  const wanted = due.filter(({ stats }) => isWhole || stats.mtimeMs >= (hurriesFrom ?? 0))
  const counted = await countSources(db, wanted, places, options)
  return { ...counted, db, prices: pricesOf(places), isWhole }
}

function leaveForMonitors({ dataFolder, now = Date.now }: UsagePlaces, { db, prices, readings }: Count): void {
  const recent = recentUsage(db, prices, now())
  const path = recentUsagePath(dataFolder)
  // The count itself is saved, so a full disk costs only these figures, until the next one.
  unlessThrown(() => {
    addLimits(dataFolder, readings, now())
    if (recent.sessions.length > 0 || existsSync(path)) replaceFile(path, `${JSON.stringify(recent)}\n`)
  })
}

function inStore<Value>(
  places: UsagePlaces,
  roots: Roots,
  ask: (count: Count) => Value,
  options: CountOptions,
): Promise<Value> {
  async function use(db: Database): Promise<Value> {
    const counted = await count(db, places, roots, options)
    if (counted.isWhole || options.hurriesFrom !== Infinity) leaveForMonitors(places, counted)
    return ask(counted)
  }
  return withStore(places.dataFolder, use, options.warn)
}

/** Where the store cannot be written, it counts the logs that are there in memory, and warns of that. */
export async function countAndAsk<Value>(
  places: UsagePlaces,
  roots: Roots,
  ask: (count: Count) => Value,
  options: CountOptions = {},
): Promise<Value> {
  try {
    return await inStore(places, roots, ask, options)
  } catch (error) {
    if (!isUnavailable(error)) throw error
    const path = usagePath(places.dataFolder)
    options.warn?.(`${path} cannot be updated (${errorCode(error)}), so logs that have been deleted are left out`)
    using db = storeInMemory()
    return ask(await count(db, places, roots, options))
  }
}

/** For those to whom usage is a side matter, so it never fails. Says whether the count is now whole. */
export async function updateUsage(places: UsagePlaces, roots: Roots, options: CountOptions = {}): Promise<boolean> {
  if (Object.values(roots).flat().every(isGone)) return false
  return inStore(places, roots, ({ isWhole }) => isWhole, options).catch(() => false)
}

/** Asks the count as it stands. Before the first one, it gives nothing. */
export async function askUsage<Value>(
  places: UsagePlaces,
  ask: (db: Database, prices: readonly OwnPrice[]) => Value,
): Promise<Value | undefined> {
  if (!existsSync(usagePath(places.dataFolder))) return undefined
  return withStore(places.dataFolder, (db) => ask(db, pricesOf(places)), warnOfIndex)
}

export const entriesWithUsage = async (places: UsagePlaces, entries: Entry[]): Promise<Entry[]> =>
  (await askUsage(places, (db, prices) => withUsage(db, prices, entries)).catch(() => undefined)) ?? entries
