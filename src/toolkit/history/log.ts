// Reads a log for the history: its records, and the facts that the index needs.
import { addFacts, type Event, type Facts } from '../../core/signals.ts'
import type { Problem } from '../../core/snapshot.ts'
import { LONGEST_PAUSE_MS, toStretches } from '../../core/stretches.ts'
import { Tally } from '../../core/tally.ts'
import { count, type Json, unlessThrown } from '../../core/values.ts'
import type { Span } from '../../core/verdict.ts'
import type { Decoder, Lookup } from '../decoder.ts'
import {
  Bytes,
  Cursor,
  type Encoding,
  LARGEST_UNPACKED,
  type Line,
  linesIn,
  type Marker,
  newBlocks,
  openBytes,
} from '../sources/lines.ts'
import { type CreateReader, parseLine, problemOfLine } from '../sources/log-follower.ts'
import type { Memo, Source, Summary } from './history.ts'
import { activityIn } from './stretches.ts'
import { usageInLog } from './usage.ts'

export interface DecodedLog {
  path: string
  decoder: CreateReader<Decoder>
  encoding?: Encoding
  /** A word of a reply may span two records, so a search must read them all. */
  isInPieces?: boolean
}

type LogFacts = Facts & { promptedAt?: number; stretches?: Span[] }

/** What the index keeps of a log between two readings, so that it reads only the new part. */
interface LogMemo {
  offset?: number
  checksum?: number
  /** Only those that the decoder's lookups name, so none is conversation text. */
  facts?: Record<string, unknown>
  stretches?: Span[]
  /** The lines that gave no record, by their checksum or place, since several lookups may meet one. */
  skipped?: Record<string, Problem>
  /** A reading in a hurry has not looked everywhere. */
  isUnfinished?: true
}

const MOST_SKIPPED = 100

function factsIn(events: readonly Event[]): LogFacts {
  const facts: LogFacts = {}
  for (const event of events) {
    if (event.kind === 'facts') addFacts(facts, event.facts)
    else if (event.kind === 'turn-start') facts.promptedAt = event.at
  }
  return facts
}

/** The lines that the memo does not cover yet. It moves the memo's offset past those that are complete. */
function unreadPart(
  file: Bytes,
  { encoding }: DecodedLog,
  memo: LogMemo,
  tally: Tally,
): { bytes: Bytes; from: number } {
  const known = count(memo.offset) ?? 0
  const from = known > 0 && known <= file.size && memo.checksum === file.checksumBefore(known) ? known : 0
  if (from === 0) memo.facts = memo.skipped = memo.stretches = undefined
  const cursor = new Cursor(from)
  const blocks: Buffer[] = []
  let length = 0
  if (!encoding) cursor.offset = file.startOfLine(from, file.size)
  else if (file.size - from > LARGEST_UNPACKED) throw new RangeError('the file is too large')
  for (const block of encoding?.unpack(file, cursor, file.size, tally) ?? []) {
    if ((length += block.length) > LARGEST_UNPACKED) {
      tally.add('oversized')
      break
    }
    blocks.push(block)
  }
  Object.assign(memo, { offset: cursor.offset, checksum: file.checksumBefore(cursor.offset) })
  if (!encoding) return { bytes: file, from }
  const lines = Buffer.concat(blocks)
  return { bytes: new Bytes(lines.length, (start, end) => lines.subarray(start, end)), from: 0 }
}

/** How near the end an agent keeps a fact that it repeats. */
const HURRIED_REACH = 64 * 2 ** 10

/**
 * Decodes only the lines that the decoder's lookups ask for. If `brief`, only those of its start and its last time.
 * If `hurried`, it looks for a repeated fact only near the end.
 */
export function readFacts(log: DecodedLog, memo: LogMemo, tally: Tally, depth?: 'brief' | 'hurried'): LogFacts {
  const [isBrief, isHurried] = [depth === 'brief', depth === 'hurried']
  if (memo.isUnfinished && !isHurried) memo.offset = undefined
  using file = openBytes(log.path)
  const { bytes, from } = unreadPart(file, log, memo, tally)
  const [known, skipped] = [(memo.facts ??= {}), (memo.skipped ??= {})]
  // Records that are not understood are counted for live state, where all are read.
  const decoder = log.decoder(new Tally(log.path))
  const decoded = new Map<number, LogFacts>()

  const isKnown = (names: Lookup['facts']): boolean => names.some((name) => known[name] !== undefined)

  function skip(key: string, problem: Problem): void {
    if (Object.keys(skipped).length < MOST_SKIPPED) skipped[key] = problem
  }

  function factsOf({ text, from: place }: Line, isCut: boolean): LogFacts {
    const record = parseLine(text)
    // A line that is half written, or cut by a reach, is no fault.
    if (!record && !isCut && text.endsWith('\n')) skip(String(Bun.hash.crc32(text)), problemOfLine(text))
    const facts = factsIn((record && unlessThrown(() => decoder.factEventsIn(record))) ?? [])
    if (decoded.size < MOST_SKIPPED && !isCut) decoded.set(place, facts)
    return facts
  }

  function lookUp({ find, facts: names, marker, reach = Infinity, unless }: Lookup): void {
    if (unless?.(known)) return
    if (find === 'first' && isKnown(names)) return
    const start = find === 'first' ? from : Math.max(from, bytes.size - reach)
    const lines =
      find === 'first'
        ? bytes.lines(start, Math.min(bytes.size, reach), marker)
        : bytes.linesBackwards(start, bytes.size, marker)
    const found: Record<string, unknown> = {}
    for (const line of lines) {
      const facts = decoded.get(line.from) ?? factsOf(line, start > from && line.from === start)
      const told = names.filter((name) => facts[name] !== undefined)
      for (const name of told) found[name] ??= facts[name]
      if (told.length > 0) break
    }
    Object.assign(known, found)
  }

  const dated = decoder.lookups.find(({ facts }) => facts.includes('updatedAt'))
  memo.isUnfinished = undefined
  for (const lookup of decoder.lookups) {
    if (isHurried && lookup.isRepeated && bytes.size > HURRIED_REACH) {
      lookUp({ ...lookup, reach: HURRIED_REACH })
      if (!isKnown(lookup.facts)) memo.isUnfinished = true
    } else if (!isBrief || lookup.find === 'first' || lookup === dated) lookUp(lookup)
  }
  const timeOf = (line: Line): number | undefined => (decoded.get(line.from) ?? factsOf(line, false)).updatedAt
  const { startedAt = NaN, updatedAt = NaN } = known as Facts
  // Most sessions are too short to hold a pause, and then their ends say it all.
  if (from === 0 && updatedAt >= startedAt && updatedAt - startedAt <= LONGEST_PAUSE_MS && !isBrief)
    memo.stretches = [{ from: startedAt, to: updatedAt }]
  else if (dated && !isBrief)
    memo.stretches = toStretches([...(memo.stretches ?? []), ...activityIn(bytes, from, dated.marker, timeOf)])
  for (const line of bytes.tooLong) skip(`at ${line.from}`, 'oversized')
  for (const problem of Object.values(skipped)) tally.add(problem)
  if (Object.keys(known).length === 0 && isForeign(log, bytes.lines(from, bytes.size, '{'))) tally.add('unknown-shapes')
  return { ...factsIn([{ kind: 'facts', facts: known }]), stretches: memo.stretches }
}

/** Whether the log has records, and the decoder understands none of them: its format is new to us. */
function isForeign({ path, decoder }: DecodedLog, lines: Generator<Line>): boolean {
  function isUnderstood(record: Json): boolean {
    const tally = new Tally(path)
    return unlessThrown(() => decoder(tally).eventsIn(record)) !== undefined && tally.findings().length === 0
  }
  const records = [...lines.flatMap(({ text }) => [parseLine(text) ?? []].flat()).take(MOST_SKIPPED)]
  return records.length > 0 && !records.some(isUnderstood)
}

/** A log that holds one session. `summarize` says what its facts amount to, or gives nothing to leave it out. `[]` also withdraws what was stored of it. */
export function logSource(
  log: DecodedLog,
  summarize: (facts: LogFacts, tally: Tally, memo: Memo) => Summary | [] | undefined,
): Source {
  return {
    path: log.path,
    read: (memo, tally, isHurried) =>
      summarize(readFacts(log, memo, tally, isHurried ? 'hurried' : undefined), tally, memo),
    identify: (tally) => summarize(readFacts(log, {}, tally, 'brief'), tally, {}),
    usage: (memo, tally) => usageInLog(log, memo, tally),
  }
}

export function toSummary(id: string, facts: LogFacts): Summary {
  const { parentId, title, cwd, branch, model, updatedAt, linesAdded, linesRemoved, headless } = facts
  const createdAt = facts.startedAt ?? facts.promptedAt
  const times = { createdAt, updatedAt, stretches: facts.stretches }
  return { id, parentId, title, cwd, branch, model, ...times, linesAdded, linesRemoved, headless }
}

/** A log's lines that pass `sieve`. Their places count the bytes as unpacked, and only a plain log has a `from`. */
export function* linesOfLog(
  { path, encoding }: Omit<DecodedLog, 'decoder'>,
  tally: Tally,
  sieve: Marker = '{',
  from = 0,
): Generator<Line> {
  using file = openBytes(path)
  if (!encoding) {
    try {
      return yield* file.lines(from, file.size, sieve)
    } finally {
      file.tooLong.forEach(() => tally.add('oversized'))
    }
  }
  const cursor = new Cursor()
  let place = 0
  for (const block of newBlocks(file, cursor, file.size, encoding, tally)) {
    yield* linesIn(block, sieve, place)
    place += block.length
  }
  const last = cursor.splitter.flush()
  if (typeof last === 'number') tally.add('oversized')
  else yield* linesIn(last, sieve, place)
}

/** A line that is half written is no fault. */
export function recordOf({ text }: Line, tally: Tally): Json | undefined {
  const record = parseLine(text)
  if (!record && text.endsWith('\n')) tally.add(problemOfLine(text))
  return record
}

/** The records of a log, from its start. Lines whose bytes fail `sieve` are left out. */
export function* recordsIn(log: Omit<DecodedLog, 'decoder'>, tally: Tally, sieve?: RegExp): Generator<Json> {
  for (const line of linesOfLog(log, tally, sieve)) {
    const record = recordOf(line, tally)
    if (record) yield record
  }
}
