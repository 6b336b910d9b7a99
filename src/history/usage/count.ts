// Adds what is new in the sources to the store. A source's place in its log is saved together with its requests, and a
// request that is met again counts once, so neither a crash nor a second process does harm.
import type { Database, Statement } from 'bun:sqlite'
import { basename } from 'node:path'
import type { AccountReading } from '../../core/limits.ts'
import { oneLine } from '../../core/text.ts'
import type { Spending } from '../../core/usage.ts'
import { time } from '../../core/values.ts'
import type { Places, Summary } from '../../toolkit/history/history.ts'
import { onTwoThreads } from '../two-threads.ts'
import { type ListCost, listCosts, renewPrices } from './prices.ts'
import { type Due, lastMemo, type News, readNews } from './sources.ts'
import { addUpFrom } from './sums.ts'
import { settleTotals } from './totals.ts'

const SAVE_SESSION = `insert into sessions (agent, id, parent_id, began_at, file_made_at) values (?, ?, ?, ?, ?)
  on conflict do update set parent_id = coalesce(excluded.parent_id, parent_id),
    began_at = coalesce(min(began_at, excluded.began_at), began_at, excluded.began_at),
    file_made_at = coalesce(file_made_at, excluded.file_made_at)
  returning key`
const ADD_REQUEST = 'insert or ignore into requests values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)'
/** While a reply streams, its early lines have too few tokens. */
const RAISE_REQUEST = `update requests set at = min(at, ?3), model = coalesce(model, ?4), input = max(input, ?5),
    cache_read = max(cache_read, ?6), cache_write = max(cache_write, ?7), output = max(output, ?8),
    long_cache_write = max(long_cache_write, ?9), own_cost = coalesce(max(own_cost, ?10), own_cost, ?10),
    list_cost = coalesce(max(list_cost, ?11), list_cost, ?11)
  where key = ?1 and ?2 returning session, at`
const ADD_TOTAL = 'insert or ignore into totals values (?, ?, ?, ?, ?, ?, ?, ?, ?)'
const FIRST_OF_TWO = `select key from sessions where key in (?1, ?2)
  order by began_at nulls last, file_made_at nulls last, key = ?2 limit 1`
const WITH_PARENTS = `with recursive line(key, agent, parent_id) as (
    select key, agent, parent_id from sessions where key in (select value from json_each(?))
    union select parent.key, parent.agent, parent.parent_id from sessions as parent, line
      where parent.agent = line.agent and parent.id = line.parent_id)
  select key from line where key in (select session from totals)`
const LATEST = Date.UTC(9999, 0)

class Counter {
  readonly #db: Database
  readonly #listCost: ListCost
  readonly #addRequest: Statement
  readonly #models = new Map<string | undefined, string | undefined>()
  /** The sessions whose requests or totals have changed, each with the time of the earliest. */
  readonly #touched = new Map<number, number>()

  constructor(db: Database) {
    this.#db = db
    this.#listCost = listCosts(db)
    this.#addRequest = db.query(ADD_REQUEST)
  }

  saveAll(batch: readonly [Due, News][]): void {
    for (const [due, news] of batch) this.#save(due, news)
    const sessions = this.#db.query(WITH_PARENTS).values(JSON.stringify([...this.#touched.keys()]))
    const settled = sessions.flatMap(([session]) => settleTotals(this.#db, Number(session), this.#listCost))
    for (const session of settled) this.#touch(session, 0)
    for (const [session, at] of this.#touched) addUpFrom(this.#db, session, at)
    this.#touched.clear()
  }

  #touch(session: number, at: number): void {
    this.#touched.set(session, Math.min(at, this.#touched.get(session) ?? at))
  }

  #save({ agent, root, source, stats, stamp }: Due, { memo, sessions, spendings }: News): void {
    const db = this.#db
    const keys = new Map<string, number>()
    function save({ id, parentId, createdAt }: Summary, madeAt?: number): number {
      const row = [agent, id, parentId ?? null, time(createdAt) || madeAt || null, madeAt ?? null]
      const key = Number(db.query(SAVE_SESSION).values(...row)[0]?.[0])
      keys.set(id, key)
      return key
    }
    const keyOf = (id: string): number => keys.get(id) ?? save({ id })
    for (const summary of sessions) save(summary, stats.birthtimeMs || stats.mtimeMs)

    const activeAt = new Map<number, number>()
    if (memo.session !== undefined) activeAt.set(keyOf(memo.session), stats.mtimeMs)
    for (const spending of spendings) {
      const session = keyOf(spending.session ?? memo.session ?? basename(source.path))
      const at = Math.round(spending.at && spending.at < LATEST ? spending.at : Math.max(0, stats.mtimeMs))
      this.#add(agent, session, at, spending)
      activeAt.set(session, Math.max(at, activeAt.get(session) ?? 0))
    }
    for (const [session, at] of activeAt)
      db.query('update sessions set active_at = max(coalesce(active_at, 0), ?) where key = ?').run(at, session)
    const row = [agent, source.path, root, stamp, stats.size, JSON.stringify(memo)]
    db.query('insert or replace into sources values (?, ?, ?, ?, ?, ?)').run(...row)
  }

  #add(agent: string, session: number, at: number, spending: Spending): void {
    const db = this.#db
    const { request, input, cacheRead, cacheWrite, output, longCacheWrite = 0, costUsd = null } = spending
    const key = BigInt.asIntN(64, Bun.hash.xxHash64(`${agent} ${request}`))
    const model = this.#models.getOrInsertComputed(spending.model, oneLine)
    const row = [key, session, at, model ?? null, input, cacheRead, cacheWrite, output]
    this.#touch(session, at)
    if (spending.isTotal) return void db.query(ADD_TOTAL).run(...row, costUsd)
    row.push(longCacheWrite, costUsd, this.#listCost(spending, model, at) ?? null)
    if (this.#addRequest.run(...row).changes > 0) return
    const [[holder, madeAt]] = db.query(RAISE_REQUEST).values(...row) as [[number, number]]
    for (const each of [holder, session]) this.#touch(each, madeAt)
    if (holder === session) return
    const maker = Number(db.query(FIRST_OF_TWO).values(holder, session)[0]?.[0])
    db.query('update sessions set copied_from = ? where key = ?').run(maker, maker === holder ? session : holder)
    if (maker !== holder) db.query('update requests set session = ? where key = ?').run(maker, key)
  }
}

/** The count is saved after this many bytes. So an interruption loses little, and the requests do not pile up in memory. */
const BYTES_PER_COMMIT = 64 * 2 ** 20

export interface Counted {
  readings: AccountReading[]
  /** The paths of the sources that could not be read. */
  unread: string[]
}

/** Below this, starting a second thread takes about as long as it saves. */
const WORTH_SHARING = 128 * 2 ** 20

export interface CountingOptions {
  /** The user is waiting, so a long count may take a second processor. */
  mayShare?: boolean
  /** It is given the share of the bytes that is done. */
  onProgress?: (share: number) => void
}

/** A source that cannot be read is due again next time. */
export async function countSources(
  db: Database,
  all: readonly Due[],
  places: Places,
  { mayShare, onProgress }: CountingOptions,
): Promise<Counted> {
  renewPrices(db)
  const counter = new Counter(db)
  const save = db.transaction((batch: [Due, News][]) => counter.saveAll(batch))
  const total = all.reduce((sum, { newBytes }) => sum + newBytes, 0)
  const isShared = mayShare && total >= WORTH_SHARING
  // With the largest first, both threads end at about the same time.
  const due = isShared ? all.toSorted((a, b) => b.newBytes - a.newBytes) : all
  const read = (each: Due): News | undefined => readNews(each.source, lastMemo(db, each))
  const items =
    isShared &&
    due.map((each) => ({ agent: each.agent, root: each.root, path: each.source.path, memo: lastMemo(db, each) }))

  const counted: Counted = { readings: [], unread: [] }
  const batch: [Due, News][] = []
  let [done, saved] = [0, 0]
  if (due.length > 0) onProgress?.(0)
  for await (const [each, news] of onTwoThreads(due, read, items ? { kind: 'usage', places, items } : undefined)) {
    if (news) batch.push([each, news])
    else counted.unread.push(each.source.path)
    for (const limit of news?.limits ?? []) counted.readings.push({ ...limit, agent: each.agent, account: each.root })
    done += each.newBytes
    onProgress?.(done / (total || 1))
    if (done - saved < BYTES_PER_COMMIT) continue
    save.immediate(batch.splice(0))
    saved = done
  }
  if (batch.length > 0) save.immediate(batch)
  return counted
}
