// The timeline as a flat list of lines of known heights, so that only those on screen need be drawn. Pure.
import { sessionKey } from '../../../core/snapshot.ts'
import { type Entry, filteredText, filterWords } from '../../../history/entry.ts'
import { type Day, type DayEntry, type Segment, toSegments } from '../../../history/segments.ts'

// `groupsOf` runs at each letter typed, so work that does not depend on the text is done beforehand or cached.

export interface DayGroup {
  day: Day
  /** Absent where nothing is folded. */
  segments?: Segment[]
}

/** A sub-agent shows in its parent's panel, unless its parent is not listed. */
export function withoutSubagents(entries: readonly Entry[]): Entry[] {
  const parentIds = new Set(entries.map(({ parentId }) => parentId))
  const parents = new Set(entries.filter(({ id }) => parentIds.has(id)).map(sessionKey))
  return entries.filter(({ agent, parentId }) => !parentId || !parents.has(sessionKey({ agent, id: parentId })))
}

/** By a session's id. Folding a text costs more than looking it up. */
const texts = new Map<string, Pick<Entry, 'cwd' | 'project'> & { name: string; text: string }>()

function textOf(entry: Entry, name: string, home: string): string {
  const { id, cwd, project } = entry
  const known = texts.get(id)
  if (known?.name === name && known.cwd === cwd && known.project === project) return known.text
  const text = filteredText(entry, name, home)
  texts.set(id, { name, cwd, project, text })
  return text
}

/** `nameOf` is what a row shows as its title. Matches are not folded into segments, so that a search never hides one. */
export function groupsOf(
  days: readonly Day[],
  text: string,
  nameOf: (entry: Entry) => string,
  home: string,
): DayGroup[] {
  const words = filterWords(text, home)
  if (words.length === 0) return days.map((day) => ({ day, segments: toSegments(day.entries) }))
  const matches = (entry: Entry): boolean => words.every((word) => textOf(entry, nameOf(entry), home).includes(word))
  return days
    .map((day) => ({ day: { ...day, entries: day.entries.filter(matches) } }))
    .filter(({ day }) => day.entries.length > 0)
}

export type Item = { key: string; top: number } & (
  | { kind: 'day'; day: Day }
  | { kind: 'segment'; segment: Segment; isOpen: boolean }
  /** `within` is the key of its segment. */
  | { kind: 'session'; entry: DayEntry; within?: string }
)

const HEIGHTS: Record<Item['kind'], number> = { day: 60, segment: 58, session: 58 }

export const heightOf = ({ kind }: Item): number => HEIGHTS[kind]
export const bottomOf = (item?: Item): number => (item ? item.top + heightOf(item) : 0)

export function layOut(groups: readonly DayGroup[], opened: ReadonlySet<string>): Item[] {
  const items: Item[] = []
  const end = (): number => bottomOf(items.at(-1))

  // A session has a line on each day on which it was worked on.
  const keyOf = ({ agent, id, from }: DayEntry): string => `${agent} ${id} ${from}`

  function addSessions(entries: readonly DayEntry[], within?: string): void {
    for (const entry of entries) items.push({ kind: 'session', key: keyOf(entry), top: end(), entry, within })
  }

  function addSegment(segment: Segment): void {
    // Named by its oldest session, which stays the same as new ones join.
    const oldest = segment.entries.at(-1)
    if (!oldest || segment.entries.length === 1) return addSessions(segment.entries)
    const key = `segment ${keyOf(oldest)}`
    items.push({ kind: 'segment', key, top: end(), segment, isOpen: opened.has(key) })
    if (opened.has(key)) addSessions(segment.entries, key)
  }

  for (const { day, segments } of groups) {
    items.push({ kind: 'day', key: day.date, top: end(), day })
    if (segments) segments.forEach(addSegment)
    else addSessions(day.entries)
  }
  return items
}

/** The item that covers this height, or the nearest. */
export function indexAt(items: readonly Item[], y: number): number {
  let [low, high] = [0, items.length - 1]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if ((items[middle]?.top ?? 0) <= y) low = middle
    else high = middle - 1
  }
  return low
}

/** The session whose title a line shows. */
export function leadOf(line: Item): DayEntry | undefined {
  if (line.kind === 'day') return undefined
  if (line.kind === 'session') return line.entry
  return line.segment.entries.find(({ title }) => title) ?? line.segment.entries[0]
}
