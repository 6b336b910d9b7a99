// Finds the sources that have changed since they were last counted, and reads what is new in one.
import type { Database } from 'bun:sqlite'
import { type Stats, statSync } from 'node:fs'
import { AGENTS } from '../../agents/index.ts'
import type { LimitReading } from '../../core/limits.ts'
import { Tally } from '../../core/tally.ts'
import { type Spending, totalTokens } from '../../core/usage.ts'
import { parseObject, unlessThrown } from '../../core/values.ts'
import { isGone } from '../../toolkit/history/folders.ts'
import type { Memo, Places, Source, Summary } from '../../toolkit/history/history.ts'
import type { Roots } from '../roots.ts'
import { stampOf, wasSilentBefore } from '../stamps.ts'

/** A source that has changed since it was last counted. */
export interface Due {
  agent: string
  root: string
  source: Source
  stats: Stats
  version: number
  stamp: string
  /** About how much there is to read. */
  newBytes: number
  /** It has never been counted. */
  isNew: boolean
}

const statOf = (path: string): Stats | undefined => unlessThrown(() => statSync(path, { throwIfNoEntry: false }))

/** It also forgets the sources that have gone. Their requests stay. */
export async function* dueSources(
  db: Database,
  places: Places,
  roots: Roots,
  skipsBefore?: number,
): AsyncGenerator<Due> {
  for (const owner of AGENTS) {
    const agent = owner.id
    const named = roots[agent]
    if (!named || !owner.history) continue
    const sql = 'select path, root, stamp, size from sources where agent = ?'
    const stored = db.query<{ path: string; root: string; stamp: string; size: number }, [string]>(sql).all(agent)
    const unseen = new Map(stored.map((each) => [each.path, each]))
    for (const root of new Set([...named, ...stored.map((each) => each.root)])) {
      if (isGone(root)) continue
      const history = await owner.history()
      const sources = unlessThrown(() => history.sources({ ...places, root, tally: new Tally(root) })) ?? []
      for (const source of sources) {
        const known = unseen.get(source.path)
        if (wasSilentBefore(source, known?.stamp, skipsBefore) && unseen.delete(source.path)) continue
        const stats = source.usage && statOf(source.path)
        if (!stats?.isFile()) continue
        const stamp = [history.version, ...[stats, ...(source.companions ?? []).map(statOf)].map(stampOf)].join()
        unseen.delete(source.path)
        const goesOn = known?.stamp.startsWith(`${history.version},`) && known.size <= stats.size
        const newBytes = stats.size - (known && goesOn ? known.size : 0)
        if (known?.stamp !== stamp)
          yield { agent, root, source, stats, version: history.version, stamp, newBytes, isNew: !known }
      }
    }
    const gone = [...unseen.keys()].filter(isGone)
    const forget = 'delete from sources where agent = ? and path in (select value from json_each(?))'
    if (gone.length > 0) db.query(forget).run(agent, JSON.stringify(gone))
  }
}

export function dropGoneSources(db: Database): void {
  const gone = db.query('select path from sources').values().flat().map(String).filter(isGone)
  db.query('delete from sources where path in (select value from json_each(?))').run(JSON.stringify(gone))
}

export interface SourceMemo {
  version: number
  /** The one session of a log. */
  session?: string
  /** For a source of many sessions, which is asked for them each time. */
  sessions?: Memo
  usage?: Memo
}

/** What is new in a source. */
export interface News {
  memo: SourceMemo
  sessions: Summary[]
  spendings: Spending[]
  /** The last of each window. */
  limits: LimitReading[]
}

/** More than any one request has, and few enough that no sum of them overflows. */
const MOST_TOKENS = 2 ** 40

export function lastMemo(db: Database, { agent, source, version, isNew }: Due): SourceMemo {
  if (isNew) return { version }
  const [stored] = db.query('select memo from sources where agent = ? and path = ?').values(agent, source.path)
  const last = parseObject(stored?.[0])
  return last?.version === version ? { ...last, version } : { version }
}

function newSessions(source: Source, memo: SourceMemo, tally: Tally): Summary[] {
  if (memo.session !== undefined) return []
  const own = memo.sessions ?? {}
  const found = source.identify?.(tally) ?? source.read(own, tally)
  // The memo of a log holds its title, which this store has no use for.
  if (!Array.isArray(found)) memo.session = found?.id
  else if (!source.identify) memo.sessions = own
  return [found ?? []].flat()
}

/** It needs no store, and so holds no lock. It gives nothing if the source cannot be read. */
export function readNews(source: Source, memo: SourceMemo): News | undefined {
  const tally = new Tally(source.path)
  return unlessThrown(() => {
    const sessions = newSessions(source, memo, tally)
    const spendings: Spending[] = []
    const limits = new Map<string, LimitReading>()
    for (const event of source.usage?.((memo.usage ??= {}), tally) ?? []) {
      if (event.kind === 'limit') {
        const { kind: _kind, ...reading } = event
        limits.set(`${event.windowMinutes} ${event.name}`, reading)
        continue
      }
      const [last, tokens] = [spendings.at(-1), totalTokens(event)]
      // Most repeats follow their request at once, and need not go to the store.
      const isRepeat = last?.request === event.request && tokens <= totalTokens(last) && last.costUsd === event.costUsd
      if (tokens > 0 && tokens <= MOST_TOKENS && !isRepeat) spendings.push(event)
    }
    return { memo, sessions, spendings, limits: [...limits.values()] }
  })
}
