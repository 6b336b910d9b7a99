// The file in which usage is counted. It has a row for each request, and outlives the agents' logs.
import { Database } from 'bun:sqlite'
import { closeSync, existsSync, mkdirSync, openSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode } from '../../core/tally.ts'
import { asidePath, isCorrupt } from '../salvage.ts'
import { addUp } from './sums.ts'

export const usagePath = (dataFolder: string): string => join(dataFolder, 'usage.sqlite')

/** Only ever append to this list: the store's version is how many of them it has had. */
const MIGRATIONS = [
  `create table sources (agent text not null, path text not null, root text not null, stamp text not null,
     size integer not null, memo text not null, primary key (agent, path));
   -- Of the sessions that hold one request, the one that began first has made it.
   create table sessions (key integer primary key, agent text not null, id text not null, parent_id text,
     began_at real, file_made_at real, active_at real, copied_from integer, unique (agent, id));
   create index sessions_by_parent on sessions (agent, parent_id);
   create table requests (key integer primary key, session integer not null, at integer not null, model text,
     input integer not null, cache_read integer not null, cache_write integer not null, output integer not null,
     long_cache_write integer not null, own_cost real, list_cost real, is_rest integer not null default 0);
   create index requests_by_session on requests (session);
   -- Each session's requests, added up by model and quarter of an hour, so that no question goes through them all.
   create table sums (session integer not null, model text, at integer not null, input real not null,
     cache_read real not null, cache_write real not null, output real not null, cost real, unpriced real not null);
   create index sums_by_session on sums (session);
   create table totals (key integer primary key, session integer not null, at integer not null, model text,
     input integer not null, cache_read integer not null, cache_write integer not null, output integer not null,
     own_cost real);
   create index totals_by_session on totals (session);
   create table rates (list text not null, model text not null, slot integer not null, rates text not null,
     primary key (model, slot))`,
  `drop index requests_by_session;
   create index requests_by_session on requests (session, at)`,
]

/** Our own writes take a fraction of a second, so a process that holds the store for longer is probably paused. */
const BUSY_MS = 5000

function open(path: string): Database {
  const db = new Database(path, { strict: true })
  try {
    const version = (): number => Number(db.query('pragma user_version').values()[0]?.[0])
    db.run(`pragma busy_timeout = ${BUSY_MS}; pragma cache_size = -4000; pragma temp_store = memory`)
    if (version() > MIGRATIONS.length) throw new Error(`${path} was written by a newer whosup. Update this one`)
    // The first count holds nothing that cannot be read again, so it need not wait for the disk.
    const isEmpty = version() === 0 || !db.query('select 1 from sessions').get()
    db.run(`pragma synchronous = ${isEmpty ? 'off' : 'normal'}`)
    if (version() === MIGRATIONS.length) return db
    db.run('pragma journal_mode = wal')
    db.transaction(() => {
      // Another process may have done it meanwhile.
      for (const sql of MIGRATIONS.slice(version())) db.run(sql)
      db.run(`pragma user_version = ${MIGRATIONS.length}`)
    }).immediate()
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/** The disk, the user's rights or another process stand in the way. */
export const isUnavailable = (error: unknown): boolean =>
  /^(E[A-Z]+$|SQLITE_(FULL|READONLY|PERM|BUSY|LOCKED|PROTOCOL|IOERR|CANTOPEN))/.test(errorCode(error))

/** A new store takes over each row of the damaged one that can still be read, and the logs are counted again. */
function repair(dataFolder: string): string {
  const path = usagePath(dataFolder)
  const aside = asidePath(path)
  for (const suffix of ['', '-wal', '-shm']) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix)
  using db = openStore(dataFolder)
  db.run('pragma synchronous = normal')
  using damaged = new Database(aside, { readonly: true, safeIntegers: true })
  db.transaction(() => {
    for (const table of ['sessions', 'requests', 'totals']) {
      for (const order of ['asc', 'desc']) {
        try {
          for (const row of damaged.query<object, []>(`select * from ${table} order by key ${order}`).iterate()) {
            const values = Object.values(row)
            db.query(`insert or ignore into ${table} values (${values.map(() => '?').join()})`).run(...values)
          }
        } catch {
          // The rows up to the damage are kept, from both ends.
        }
      }
    }
    // The key of a session that was lost would be given to another.
    for (const table of ['requests', 'totals'])
      db.run(`delete from ${table} where session not in (select key from sessions)`)
    addUp(db)
  })()
  return aside
}

export function openStore(dataFolder: string): Database {
  const path = usagePath(dataFolder)
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 })
  // SQLite gives its other files the mode of this one. Closing any handle of a file would end its locks on that file.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600))
  return open(path)
}

/** Opens the store for one piece of work, which begins again if the store proves damaged. */
export async function withStore<Value>(
  dataFolder: string,
  use: (db: Database) => Promise<Value> | Value,
  warn?: (message: string) => void,
): Promise<Value> {
  async function attempt(): Promise<Value> {
    using db = openStore(dataFolder)
    return await use(db)
  }
  return attempt().catch((error: unknown) => {
    if (!isCorrupt(error)) throw error
    const aside = repair(dataFolder)
    warn?.(`the count of usage was damaged, and is kept as ${aside}. What could not be read is counted again`)
    return attempt()
  })
}

/** For a count that cannot be saved. */
export const storeInMemory = (): Database => open(':memory:')
