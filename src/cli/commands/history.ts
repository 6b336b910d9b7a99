// The commands that show past sessions: `list`, `search` and `scan`, and `forget`.
import { agentName } from '../../agents/index.ts'
import { readsConversations } from '../../config/app-settings.ts'
import { foldRuns } from '../../core/projects.ts'
import type { Versions } from '../../core/snapshot.ts'
import { toSafeJson, withoutControls } from '../../core/text.ts'
import { type Entry, type Filter, filterEntries, type Hit, type SourceStatus } from '../../history/entry.ts'
import { forget } from '../../history/forget.ts'
import { allStored, statuses } from '../../history/queries.ts'
import { indexPath } from '../../history/roots.ts'
import { byDay, type Day, localDate, startOfDay } from '../../history/segments.ts'
import { entriesWithUsage, updateUsage } from '../../history/usage/update.ts'
import { withVersions } from '../../history/versions.ts'
import { versionsLabel } from '../../ui/gist.ts'
import { ENGLISH } from '../../ui/i18n/english.ts'
import { type Flags, type Invocation, UsageError } from '../command.ts'
import { agentNamed } from '../find-agent.ts'
import { projectFlag, spanMs } from '../flag-values.ts'
import { findRoots, fromFreshIndex, namedSession } from '../history-index.ts'
import { fromHome, print, warn, whyOff } from '../output.ts'
import { type Cell, type Palette, stdoutStyle, table } from '../table.ts'
import { countProblem } from '../wording.ts'

/** The first count of a long history takes several times as long as a scan, and is left to `usage` or the app. */
const UNLESS_MUCH = { hurriesFrom: Infinity, warn }
const SHORTEST_ID = 8
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']

const timeOfDay = (time: string | number): string => new Date(time).toTimeString().slice(0, 5)

/** The shortest start of each id that no other has. Many ids begin with a time, or with a word such as "session_". */
function shortIds(all: readonly Entry[]): Map<string, string> {
  const ids = [...new Set(all.map(({ id }) => id))].sort()
  return new Map(
    ids.map((id, index) => {
      let length = SHORTEST_ID + (/^[a-z]+[_-]/.exec(id)?.[0].length ?? 0)
      const neighbours = [ids[index - 1], ids[index + 1]]
      while (length < id.length && neighbours.some((other) => other?.startsWith(id.slice(0, length)))) length++
      return [id, id.slice(0, length)]
    }),
  )
}

function titleCell({ title, missing, archived }: Entry, { dim }: Palette): Cell {
  const mark = missing ? '(missing) ' : archived ? '(archived) ' : ''
  return { text: mark + (title ?? 'Untitled'), paint: title && !missing ? undefined : dim }
}

function heading({ date, startsAt }: Day, now: number): string {
  const name = ['Today', 'Yesterday'].find((_, ago) => startsAt === startOfDay(now, -ago))
  return `${name ?? WEEKDAYS[new Date(startsAt).getDay()]}, ${date}`
}

function dayLines(
  listed: readonly Day[],
  ids: ReadonlyMap<string, string>,
  now: number,
  home: string,
  folds: boolean,
): string[] {
  const { palette, width } = stdoutStyle()
  const days = listed.map((day) => ({ day, own: foldRuns(day.entries, ({ headless }) => folds && !!headless) }))
  const rows = days.flatMap(({ own }) =>
    own.map(({ first: entry, runs }) => [
      timeOfDay(entry.to),
      [...new Set((runs ?? [entry]).map(({ agent }) => agentName(agent)))].join(', '),
      runs ? { text: `${runs.length} headless runs`, paint: palette.dim } : titleCell(entry, palette),
      fromHome((runs && entry.repository) ?? entry.cwd ?? '', home),
      { text: runs ? 'see --headless' : (ids.get(entry.id) ?? entry.id), paint: palette.dim },
    ]),
  )
  const narrow: [number, number][] = [
    [2, 40],
    [3, 20],
    [2, 12],
    [3, 0],
  ]
  const lines = table(rows, width ? { width: width - 2, narrow } : undefined)
  return days.flatMap(({ day, own }, index) => [
    ...(index > 0 ? [''] : []),
    heading(day, now),
    ...lines.splice(0, own.length).map((line) => `  ${line}`),
  ])
}

const DAYS_AGO = new Map([
  ['today', 0],
  ['yesterday', 1],
])

/** A day means its first moment for `since`, and the next day's for `until`. */
export function parseWhen(flag: 'since' | 'until', typed: string, now: number): number {
  const later = flag === 'until' ? 1 : 0
  const daysAgo = DAYS_AGO.get(typed)
  if (daysAgo !== undefined) return startOfDay(now, later - daysAgo)
  const age = spanMs(typed)
  if (age !== undefined) return now - age
  const [, date, clock] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/.exec(typed) ?? []
  const noon = Date.parse(`${date}T12:00`)
  const time = clock ? Date.parse(`${date}T${clock}`) : startOfDay(noon, later)
  if (localDate(noon) === date && !Number.isNaN(time)) return time
  throw new UsageError(
    `--${flag} takes today, yesterday, an age such as 3d or 12h, or a date such as 2026-12-24, not "${typed}"`,
  )
}

function parseLimit(typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new UsageError(`--limit takes a number above 0, not "${typed}"`)
  return Number(typed)
}

export function filterFrom(flags: Flags, now: number): Filter {
  function given<Value>(name: string, parse: (typed: string) => Value): Value | undefined {
    const typed = flags[name]
    return typeof typed === 'string' ? parse(typed) : undefined
  }
  return {
    agent: given('agent', (typed) => agentNamed(typed).id),
    project: given('project', projectFlag),
    since: given('since', (typed) => parseWhen('since', typed, now)),
    until: given('until', (typed) => parseWhen('until', typed, now)),
    limit: given('limit', parseLimit),
  }
}

export async function runList({ words, flags, machine }: Invocation): Promise<void> {
  const now = machine.now()
  const filter = { ...filterFrom(flags, now), text: words.join(' ') }
  const { roots } = findRoots(machine)
  const all = (await fromFreshIndex(machine, allStored, roots)).map(({ entry }) => entry)
  const isCounted = await updateUsage(machine, roots, UNLESS_MUCH)
  const { json } = flags
  const entries = filterEntries(json ? all : all.filter(({ parentId }) => !parentId), filter, machine.home)
  if (json)
    return entries.length > 0
      ? print((isCounted ? await entriesWithUsage(machine, entries) : entries).map(toSafeJson))
      : undefined
  if (all.length === 0) return print(['No past sessions were found. To see where whosup looked: whosup scan'])
  if (entries.length === 0) return print(['No session matches. To look in what was said: whosup search <text>'])
  // A user who types words wants one session, so headless runs are then not folded into one line.
  print(dayLines(byDay(entries, filter), shortIds(all), now, machine.home, words.length === 0 && !flags.headless))
}

function hitLines({ entry, excerpt }: Hit, home: string, paints: Palette): string[] {
  const when = `${localDate(Date.parse(entry.updatedAt))} ${timeOfDay(entry.updatedAt)}`
  const id = { text: entry.parentId ? `${entry.id}, a sub-agent of ${entry.parentId}` : entry.id, paint: paints.dim }
  const cells = [when, agentName(entry.agent), titleCell(entry, paints), fromHome(entry.cwd ?? '', home), id]
  return [...table([cells]), `  ${excerpt}`]
}

export async function runSearch({ words, flags, machine }: Invocation): Promise<void> {
  const text = words.join(' ')
  if (!text.trim()) throw new UsageError()
  const { limit, ...filter } = filterFrom(flags, machine.now())
  const { settings, roots } = findRoots(machine)
  if (!settings.get(readsConversations))
    throw new Error(whyOff('search', readsConversations, settings, machine.settingsPath))
  const { searchIndexed } = await import('../../history/search.ts')
  const all = await fromFreshIndex(machine, allStored, roots, { leavesHurried: true })

  const { json } = flags
  const paints = stdoutStyle().palette
  let hits = 0
  for await (const hit of searchIndexed(all, { text, filter }, machine, warn)) {
    print(json ? [toSafeJson({ ...hit.entry, excerpt: hit.excerpt })] : hitLines(hit, machine.home, paints))
    if (++hits === limit) break
  }
  if (hits === 0 && !json) print(['No session holds all of that.'])
}

export async function runForget(invocation: Invocation): Promise<void> {
  const { entry } = (await namedSession(invocation)).stored
  const result = await forget(invocation.machine, entry)
  if (result === 'still-there')
    throw new Error(
      `${agentName(entry.agent)} still has this session, so a scan would find it again. Delete it there first`,
    )
  print([withoutControls(`Forgot ${entry.id}.`)])
}

function tally(sessions: number, missing: number): string {
  return `${sessions} ${sessions === 1 ? 'session' : 'sessions'}${missing ? `, ${missing} missing` : ''}`
}

function statusText({ status, problems, ...versions }: SourceStatus & Versions): string {
  const counts = problems.map(({ problem, count }) => countProblem(problem, count)).join(', ')
  const label = versionsLabel(versions, ENGLISH)
  return { ok: 'ok', 'not-found': 'not found', problems: counts }[status] + (label && ` (${label})`)
}

export async function runScan({ flags, machine }: Invocation): Promise<void> {
  const { roots } = findRoots(machine)
  const scanned = await fromFreshIndex(
    machine,
    (db) => {
      // A copy in memory stands in for an index that cannot be written, and then the scan has not done its job.
      if (db.filename !== indexPath(machine.dataFolder)) process.exitCode = 1
      return statuses(db)
    },
    roots,
  )
  await updateUsage(machine, roots, UNLESS_MUCH)
  const sources = await Promise.all(scanned.map((source) => withVersions(source, machine)))
  if (flags.json) return print(sources.map(toSafeJson))
  const rows = sources.map((source) => [
    agentName(source.agent),
    fromHome(source.root, machine.home),
    source.status === 'not-found' && !source.missing ? '' : tally(source.sessions, source.missing),
    statusText(source),
  ])
  const total = (field: 'sessions' | 'missing'): number => sources.reduce((sum, source) => sum + source[field], 0)
  print([...table(rows), '', `In all: ${tally(total('sessions'), total('missing'))}`])
}
