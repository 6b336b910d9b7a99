// Adds up the stored requests, and gives each its cost: by the user's price, the agent's own figure, or the list.
import type { Database } from 'bun:sqlite'
import type { OwnPrice } from '../../config/prices.ts'
import { type SessionKey, sessionKey } from '../../core/snapshot.ts'
import { addUsage, NO_USAGE, rounded, type Tokens, type Usage } from '../../core/usage.ts'
import type { Entry } from '../entry.ts'
import { localDate } from '../segments.ts'
import type { Slice } from './report.ts'

/** Every time zone begins its days on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000
const FAR_AHEAD = 2 ** 30 * QUARTER_MS

interface Sum extends Tokens {
  session: number
  model: string | null
  at: number
  cost: number | null
  unpriced: number
}

const COUNTS = `session, model, min(at) as at, total(input) as input, total(cache_read) as cacheRead,
  total(cache_write) as cacheWrite, total(output) as output`
const SUMS = `select ${COUNTS}, sum(cost) as cost, total(unpriced) as unpriced from sums`
const REQUESTS = `select ${COUNTS}, sum(coalesce(own_cost, list_cost)) as cost,
  total(iif(coalesce(own_cost, list_cost) is null, input + cache_read + cache_write + output, 0)) as unpriced from requests`

const addUpWhere = (db: Database, where: string, ...values: number[]): void => {
  db.query(`delete from sums ${where}`).run(...values)
  db.query(`insert into sums ${REQUESTS} ${where} group by session, model, at / ${QUARTER_MS}`).run(...values)
}

export const addUp = (db: Database): void => addUpWhere(db, '')

/** Renews a session's sums from the quarter of an hour that holds `at`, so that a long session costs no more than a short one. */
export const addUpFrom = (db: Database, session: number, at: number): void =>
  addUpWhere(db, 'where session = ? and at >= ?', session, Math.floor(at / QUARTER_MS) * QUARTER_MS)

function pricer(prices: readonly OwnPrice[]): (sum: Sum) => Usage {
  const patterns = prices.map(
    ({ model }) =>
      new RegExp(
        `^${model
          .split(/\*+/)
          .map((part) => RegExp.escape(part))
          .join('.*')}$`,
        'i',
      ),
  )
  const priceOf = (model: string): OwnPrice | undefined => prices[patterns.findIndex((each) => each.test(model))]
  return ({ model, input, cacheRead, cacheWrite, output, cost, unpriced }) => {
    const tokens = { input, cacheRead, cacheWrite, output }
    const own = priceOf(model ?? '')
    if (!own) return { ...tokens, costUsd: cost ?? undefined, unpricedTokens: unpriced || undefined }
    const cached = cacheRead * (own.cacheRead ?? own.input) + cacheWrite * (own.cacheWrite ?? own.input)
    return { ...tokens, costUsd: (input * own.input + cached + output * own.output) / 1e6 }
  }
}

/** By a session's key in the store: itself, and then its parents up to the one that the user started. */
function lineages(db: Database): (key: number) => SessionKey[] {
  type Stored = SessionKey & { parentId: string | null }
  const select = 'select agent, id, parent_id as parentId from sessions where'
  const known = new Map<number, SessionKey[]>()
  function lineageOf(key: number): SessionKey[] {
    const line: SessionKey[] = []
    let next = db.query<Stored, [number]>(`${select} key = ?`).get(key)
    while (next) {
      const { agent, id, parentId }: Stored = next
      line.push({ agent, id })
      if (parentId === null || line.some((each) => each.id === parentId)) break
      const parent = db.query<Stored, [string, string]>(`${select} agent = ? and id = ?`).get(agent, parentId)
      next = parent ?? { agent, id: parentId, parentId: null }
    }
    return line
  }
  return (key) => known.get(key) ?? known.set(key, lineageOf(key)).get(key) ?? []
}

/** What was used in a span of time. A sub-agent's counts for the session that the user started. */
export function slicesIn(
  db: Database,
  prices: readonly OwnPrice[],
  { since = 0, until = FAR_AHEAD }: { since?: number; until?: number },
): Slice[] {
  const [usageOf, lineageOf] = [pricer(prices), lineages(db)]
  // A span that begins or ends within a quarter of an hour must go by the requests themselves.
  const select = since % QUARTER_MS === 0 && until % QUARTER_MS === 0 ? SUMS : REQUESTS
  const sql = `${select} where at >= ? and at < ? group by +session, model, at / ${QUARTER_MS}`
  const sums = db.query<Sum, [number, number]>(sql).all(since, until)
  return sums.flatMap((sum) => {
    const top = lineageOf(sum.session).at(-1)
    return top ? { ...top, day: localDate(sum.at), model: sum.model ?? undefined, usage: usageOf(sum) } : []
  })
}

type SessionUsage = { usage: Usage; models: string[] }

/** By `sessionKey`, each with its sub-agents'. With `keys`, only the requests of those sessions of the store count. */
export function usageBySession(
  db: Database,
  prices: readonly OwnPrice[],
  keys?: readonly number[],
): Map<string, SessionUsage> {
  const [usageOf, lineageOf] = [pricer(prices), lineages(db)]
  const where = keys ? 'where session in (select value from json_each(?))' : ''
  const sums = db
    .query<Sum, string[]>(`${SUMS} ${where} group by +session, model`)
    .all(...(keys ? [JSON.stringify(keys)] : []))
  const found = new Map<string, SessionUsage>()
  for (const sum of sums) {
    for (const session of lineageOf(sum.session)) {
      const key = sessionKey(session)
      const { usage = NO_USAGE, models = [] } = found.get(key) ?? {}
      if (sum.model && !models.includes(sum.model)) models.push(sum.model)
      found.set(key, { usage: rounded(addUsage(usage, usageOf(sum))), models })
    }
  }
  return found
}

export function withUsage(db: Database, prices: readonly OwnPrice[], entries: readonly Entry[]): Entry[] {
  const found = usageBySession(db, prices)
  return entries.map((entry) => ({ ...entry, ...found.get(sessionKey(entry)) }))
}
