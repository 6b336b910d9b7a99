// Finds sessions by what was said and done in them. Only the lines whose bytes may hold a term are decoded.
import { type Finding, Tally } from '../core/tally.ts'
import { oneLine } from '../core/text.ts'
import { PLAN_FILE } from '../toolkit/asks.ts'
import type { Places } from '../toolkit/history/history.ts'
import type { Sieve } from '../toolkit/sources/lines.ts'
import { SessionReader } from './conversation.ts'
import { filterStored, type Hit, type Search } from './entry.ts'
import { joined, type Message, subjectOf } from './messages.ts'
import type { Stored } from './queries.ts'
import { sieveOf } from './sieve.ts'
import { patternOf, termsIn } from './terms.ts'
import { onTwoThreads } from './two-threads.ts'

interface Term {
  pattern: RegExp
  sieve?: Sieve
}

/** How many characters an excerpt shows around a match. */
const [BEFORE, AFTER] = [40, 120]
/** After the first match, this many further messages are searched for one that contains more of the terms. */
const MOST_COMPARED = 200

const apart = (text: string): string => ` ${text} `
const BLOCKS = { heading: apart, paragraph: apart, listItem: apart, list: apart, code: apart, th: apart, td: apart }

const asOnScreen = (markdown: string): string =>
  Bun.markdown.render(markdown, BLOCKS, { noHtmlBlocks: true, noHtmlSpans: true })

/** Prose counts as it is shown and as it is written. Of an edit, only the names of its files count. */
function textsOf(message: Message): string[] {
  const { by, text, input } = message
  if (by === 'notice') return []
  if (by !== 'tool') return [asOnScreen(text), text]
  const { kind, text: whole = '', files = [], options = [] } = input ?? {}
  if (kind === 'plan' || kind === 'question') return [asOnScreen(whole), whole, ...files, ...options]
  // Some agents write their plan to a file.
  if (kind === 'edit' && files.some((path) => PLAN_FILE.test(path)))
    return [asOnScreen(whole.replace(/^[-+]/gm, '')), ...files]
  return kind === 'command' ? [whole] : [subjectOf(message), ...files]
}

/** Around the words as they were typed, if they stand so in the text, and else around the first that does. */
function excerptOf(texts: readonly string[], patterns: readonly RegExp[]): string {
  for (const pattern of patterns)
    for (const text of texts.map((each) => each.trim())) {
      const match = pattern.exec(text)
      if (!match) continue
      const [from, to] = [Math.max(0, match.index - BEFORE), match.index + match[0].length + AFTER]
      const around = text.slice(from, to).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '')
      return oneLine(`${from > 0 ? '…' : ''}${around}${to < text.length ? '…' : ''}`) ?? ''
    }
  return ''
}

/** Joins the pieces of each reply. Other messages pass at once, so that a search can stop at its first hit. */
function* wholeReplies(messages: Iterable<Message>): Generator<Message> {
  const pieces: Message[] = []
  for (const message of messages) {
    if (message.continues) pieces.push(message)
    else yield* [...joined(pieces.splice(0)), message]
  }
  yield* joined(pieces)
}

/** Each term must be somewhere in the session. The hit is the message that holds most of them. */
export class Searcher {
  /** The longest first. */
  readonly #terms: readonly Term[]
  readonly #excerpted: RegExp[]
  #lastMissing?: Term

  constructor(terms: readonly string[]) {
    const longestFirst = terms.toSorted((a, b) => b.length - a.length)
    this.#terms = longestFirst.map((term) => ({ pattern: patternOf([term]), sieve: sieveOf(term) }))
    this.#excerpted = [patternOf([terms.join(' ')]), ...this.#terms.map(({ pattern }) => pattern)]
  }

  hitIn(read: (sieve?: Sieve) => Iterable<Message>, branch = ''): Omit<Hit, 'entry'> | undefined {
    if (this.#terms.length === 0) return undefined
    // One pass for the term that was last missing is mostly enough to leave a session out. It must not choose the excerpt,
    // which would then depend on the sessions before.
    const doubted = this.#lastMissing
    const holdsDoubted = (texts: readonly string[]): boolean => texts.some((text) => doubted?.pattern.test(text))
    if (doubted && doubted !== this.#terms[0] && !holdsDoubted([branch]))
      if (!wholeReplies(read(doubted.sieve)).map(textsOf).some(holdsDoubted)) return undefined
    const found = new Set(this.#termsIn([branch]))
    let best: { texts: string[]; count: number; place?: number } = { texts: [branch], count: 0 }
    // A session that matches by its branch alone is still read once, for a message to show.
    const [first, ...others] = this.#terms.toSorted((a, b) => Number(found.has(a)) - Number(found.has(b)))
    for (const term of [first ?? [], others].flat()) {
      if (found.has(term) && term !== first) continue
      let compared = 0
      for (const message of wholeReplies(read(term.sieve))) {
        const texts = textsOf(message)
        const held = this.#termsIn(texts)
        for (const each of held) found.add(each)
        if (held.length > best.count) best = { texts, count: held.length, place: message.place }
        if (best.count === this.#terms.length || (found.has(term) && ++compared > MOST_COMPARED)) break
      }
      if (found.has(term)) continue
      this.#lastMissing = term
      return undefined
    }
    return { excerpt: excerptOf(best.texts, this.#excerpted), place: best.place }
  }

  #termsIn(texts: readonly string[]): Term[] {
    return this.#terms.filter(({ pattern }) => texts.some((text) => pattern.test(text)))
  }
}

interface Searched {
  hit?: Omit<Hit, 'entry'>
  skipped: Finding[]
}

export function searchOf(text: string, places: Places): (stored: Stored) => Promise<Searched> {
  const searcher = new Searcher(termsIn(text))
  return async (stored) => {
    const tally = new Tally('search')
    const reader = await SessionReader.of(stored, places, tally)
    return { hit: searcher.hitIn((sieve) => reader.from(0, sieve), stored.entry.branch), skipped: tally.findings() }
  }
}

/** Fewer sessions are searched in about the time that it takes to start a thread. */
export const WORTH_SHARING = 200

/** One hit for each session that matches, newest first. At its end it warns of what it had to skip. */
export async function* searchIndexed(
  all: readonly Stored[],
  { text, filter }: Search,
  places: Places,
  warn?: (message: string) => void,
): AsyncGenerator<Hit> {
  const items = filterStored(all, filter)
  const job = items.length >= WORTH_SHARING ? ({ kind: 'search', places, items, text } as const) : undefined
  const counts = new Map<string, number>()
  for await (const [{ entry }, { hit, skipped }] of onTwoThreads(items, searchOf(text, places), job)) {
    for (const { problem, count } of skipped) counts.set(problem, (counts.get(problem) ?? 0) + count)
    if (hit) yield { entry, ...hit }
  }
  const named = [...counts].map(([problem, count]) => `${count} ${problem}`)
  if (named.length > 0) warn?.(`the search had to skip some lines or files: ${named.join(', ')}`)
}
