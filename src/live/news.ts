// Spares the parts that show only states the many snapshots in which a session merely works on.
import type { Row, Snapshot } from '../session/snapshot.ts'
import type { Live } from './live.ts'

/** A working session changes these at every line of its log. */
const SIGNS_OF_WORK: ReadonlySet<string> = new Set<keyof Row>(['updatedAt', 'activity', 'tool'])

/** Rows from one source have the same keys, since an unknown value is there as `undefined`. */
function isAsBefore(row: Row, before: Row | undefined): boolean {
  if (!before || Object.keys(row).length !== Object.keys(before).length) return false
  for (const key in row) {
    const value = row[key as keyof Row]
    const old = before[key as keyof Row]
    if (value !== old && !SIGNS_OF_WORK.has(key) && !Bun.deepEquals(value, old)) return false
  }
  return true
}

const isNews = (next: Snapshot, last: Snapshot): boolean =>
  next.sessions.length !== last.sessions.length ||
  !next.sessions.every((row, index) => isAsBefore(row, last.sessions[index])) ||
  !Bun.deepEquals(next.health, last.health)

/** The same snapshots when asked, but subscribers hear only of news. */
export function newsOf(live: Live): Live {
  const listeners = new Set<(snapshot: Snapshot) => void>()
  let [last, lastSettings] = [live.snapshot(), live.settings()]
  live.subscribe((next) => {
    const isWorthTelling = live.settings() !== lastSettings || isNews(next, last)
    ;[last, lastSettings] = [next, live.settings()]
    if (isWorthTelling) for (const listener of listeners) listener(next)
  })
  return {
    ...live,
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
