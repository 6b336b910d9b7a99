// The index's file. It outlives the agents' own clean-ups, so it is migrated and never deleted.
import { Database } from 'bun:sqlite'
import { closeSync, existsSync, mkdirSync, openSync, renameSync, statSync } from 'node:fs'
import { errorCode } from '../sources/tally.ts'
import { indexPath } from './index-path.ts'

/** Only ever append to this list: the index's version is how many of them it has had. */
const MIGRATIONS = [
  `create table roots (
     agent text not null, root text not null, is_there integer not null, problems text, scanned_at integer not null,
     primary key (agent, root));
   create table sources (
     agent text not null, root text not null, path text not null, version integer not null, stamp text not null,
     memo text not null, problems text, primary key (agent, root, path));
   create table sessions (
     agent text not null, id text not null, root text not null, source text not null, title text, cwd text,
     branch text, model text, created_at integer not null, updated_at integer not null, lines_added integer,
     lines_removed integer, files_changed integer, parent_id text, archived integer not null, missing integer not null,
     primary key (agent, id, root, source));
   create index sessions_by_source on sessions (agent, root, source);
   -- A session that was moved or copied has several rows: the latest of those that are still there stands for it.
   create view entries as select * from sessions as this where not exists (
     select 1 from sessions as other where other.agent = this.agent and other.id = this.id
       and (other.missing, -other.updated_at, other.rowid) < (this.missing, -this.updated_at, this.rowid))`,
]

const BUSY_MS = 10_000
const ATTEMPTS = 20

function migrate(db: Database, path: string): void {
  const version = (): number => db.query<{ user_version: number }, []>('pragma user_version').get()?.user_version ?? 0
  if (version() > MIGRATIONS.length) throw new Error(`${path} was written by a newer whosup. Update this one`)
  if (version() === MIGRATIONS.length) return
  db.run('pragma journal_mode = wal')
  db.transaction(() => {
    // Another process may have done it meanwhile.
    for (const sql of MIGRATIONS.slice(version())) db.run(sql)
    db.run(`pragma user_version = ${MIGRATIONS.length}`)
  }).immediate()
}

function setAside(path: string, inode: number): void {
  if (statSync(path, { throwIfNoEntry: false })?.ino !== inode) return
  const aside = `${path}.corrupt-${new Date().toISOString().replace(/[:.]/g, '-')}`
  for (const suffix of ['-wal', '-shm', '']) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix)
  process.stderr.write(`whosup: the index was corrupt, and is kept as ${aside}. A new one takes its place\n`)
}

/** Opens the index for one piece of work, which begins again on a new index if this one proves corrupt. */
export async function withIndex<Value>(
  dataFolder: string,
  use: (db: Database) => Value | Promise<Value>,
): Promise<Value> {
  const path = indexPath(dataFolder)
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 })
  for (let attempt = 1; ; attempt++) {
    // SQLite gives its other files the mode of this one.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600))
    const { ino, size } = statSync(path)
    const db = new Database(path, { strict: true })
    try {
      // A new index holds nothing that cannot be read again, so it need not wait for the disk.
      db.run(`pragma busy_timeout = ${BUSY_MS}; pragma synchronous = ${size === 0 ? 'off' : 'normal'}`)
      migrate(db, path)
      return await use(db)
    } catch (error) {
      const code = errorCode(error)
      const isCorrupt = /^SQLITE_(CORRUPT|NOTADB)/.test(code)
      // Two that make a new index at once can be refused without any wait.
      if (attempt === ATTEMPTS || !(isCorrupt || code.startsWith('SQLITE_BUSY'))) throw error
      db.close()
      if (isCorrupt) setAside(path, ino)
      else await Bun.sleep(10 * attempt)
    } finally {
      db.close()
    }
  }
}
