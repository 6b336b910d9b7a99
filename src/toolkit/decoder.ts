// The base of each agent's decoder: the one place that knows the agent's format, and turns its records into events.
import { addFacts, type Event, type Facts, type Progress, type Said } from '../core/signals.ts'
import type { Tally } from '../core/tally.ts'
import { oneLine } from '../core/text.ts'
import { advance, EMPTY_TRAIL, type Trail, withReply } from '../core/trail.ts'
import { type Spending, totalTokens } from '../core/usage.ts'
import { count, type Json, objects, text } from '../core/values.ts'
import type { Failure, Tool, Wait } from '../core/vocabulary.ts'
import { describeTool, PLAN_FILE } from './asks.ts'
import { withoutInserted } from './inserted-text.ts'
import type { LogReader, Missing } from './sources/log-follower.ts'

/** Tells the index which lines to decode for some facts, so that it can skip all others. */
export interface Lookup {
  /** The first or the last record that tells any of the facts. */
  find: 'first' | 'last'
  /** `promptedAt` is the start of a turn. */
  facts: readonly (keyof Facts | 'promptedAt')[]
  /** Bytes that every such line holds. */
  marker: string
  /** It looks only at this many bytes from that end of the log. */
  reach?: number
  /** It is left out where the facts found so far show that it would find nothing. */
  unless?: (known: Facts) => boolean
  /** Live state needs it too, however far back it stands. */
  isLasting?: boolean
  /** The agent nearly always writes it again near the end, so a scan in a hurry looks only there. */
  isRepeated?: boolean
}

/** It also holds the fold for live state: what is open in the log, and the session's latest details. */
export abstract class Decoder implements LogReader {
  abstract readonly lookups: readonly Lookup[]
  /**
   * Each line that tells of usage or a limit, or names the model for later ones, holds one of these. One that begins or ends with
   * a rare character, and not with a quote at both ends, is found twice as fast.
   */
  readonly usageMarkers: readonly string[] = []
  /** What counting must know of earlier lines. It is stored between two readings, so it holds no conversation text. */
  readonly ledger: Record<string, unknown> = {}
  trail: Trail = EMPTY_TRAIL
  readonly details: Facts = {}
  protected readonly tally: Tally
  /** Set while a record is decoded out of its order. */
  #events?: Event[]
  #wantsWords = true
  #hasState = false
  #planFile?: string

  constructor(tally: Tally) {
    this.tally = tally
  }

  get identity(): string {
    const { id, parentId, cwd, startedAt } = this.details
    return `${id} ${parentId} ${cwd} ${startedAt}`
  }

  /** Emits the record's events. Facts, calls and what was said must not depend on earlier records, as those may be skipped. */
  abstract read(record: Json): void

  /** The events of a record that is met out of its order, and so must leave the trail alone. */
  eventsIn(record: Json): Event[] {
    const events = (this.#events = [])
    try {
      this.read(record)
    } finally {
      this.#events = undefined
    }
    return events
  }

  /** For the index. Working out what was said and called takes long, so most of that is left out. */
  factEventsIn(record: Json): Event[] {
    this.#wantsWords = false
    try {
      return this.eventsIn(record)
    } finally {
      this.#wantsWords = true
    }
  }

  /** For the count of usage, which goes through every log whole. A decoder that can should leave out all other events. */
  usageEventsIn(record: Json): Event[] {
    return this.eventsIn(record)
  }

  /** A title or a change of mode may stand anywhere, so reading goes on backwards for details as far as is allowed. */
  lookBack(record: Json): Missing {
    this.#hasState ||= this.settlesState(record)
    return this.#hasState ? 'details' : 'state'
  }

  readHead(record: Json): boolean {
    this.eventsIn(record)
    return this.details.firstPrompt !== undefined
  }

  get lastingMarkers(): string[] {
    return this.lookups.flatMap(({ marker, isLasting }) => (isLasting ? marker : []))
  }

  readSkipped(record: Json, marker: string): boolean {
    const wanted = this.lookups.find((each) => each.isLasting && each.marker === marker)?.facts ?? []
    const tells = (facts: Facts): boolean => wanted.some((name) => facts[name as keyof Facts] !== undefined)
    return this.eventsIn(record).some((event) => event.kind === 'facts' && tells(event.facts))
  }

  /** Whether nothing before this record bears on the state. Records come from last to first. */
  protected settlesState(_record: Json): boolean {
    return false
  }

  protected emit(event: Event): void {
    this.#events?.push(event)
    if (event.kind === 'usage' || event.kind === 'limit') return
    if (event.kind === 'facts') addFacts(this.details, event.facts)
    else if (event.kind === 'compaction') this.details.contextUsed = event.contextUsed
    else if (event.kind !== 'said') this.trail = this.#events ? this.trail : advance(this.trail, event)
    else if (event.by === 'user') this.details.firstPrompt ??= oneLine(event.typed ?? event.text)
    else if (event.by === 'agent' && !this.#events) this.trail = withReply(this.trail, event.text, event.continues)
  }

  protected note(facts: Facts): void {
    this.emit({ kind: 'facts', facts })
  }

  protected spend(spending: Spending): void {
    if (totalTokens(spending) > 0) this.emit({ kind: 'usage', ...spending })
  }

  protected progress(activity: Progress, at: number): void {
    this.emit({ kind: 'progress', activity, at })
  }

  protected retry(delayMs: unknown, at: number, failure?: Failure): void {
    this.emit({ kind: 'progress', activity: 'retrying', retryInMs: count(delayMs), failure, at })
  }

  protected startCall(id: string, name: string, args: Json | undefined, at: number): void {
    if (!this.#wantsWords) return
    const tool = describeTool(name, args)
    const { asks } = tool
    // Some agents present a plan by a call that names nothing, after writing it to a file.
    if (asks?.kind === 'edit') this.#planFile = asks.files?.find((path) => PLAN_FILE.test(path)) ?? this.#planFile
    if (asks?.kind === 'plan' && this.#planFile) asks.files ??= [this.#planFile]
    this.emit({ kind: 'call-start', id, tool, at })
  }

  /** For a call that belongs in the conversation, but says nothing of the state. */
  protected sayCall(tool: Tool, id?: string): void {
    this.emit({ kind: 'said', by: 'tool', text: tool.summary ?? '', tool, id })
  }

  /** For a reply that is recorded again, whole, each time that it changes. */
  protected sayAnew(id: string | undefined, content: unknown, isCopy?: boolean): void {
    const all = allTextIn(content)
    if (all) this.emit({ kind: 'said', by: 'agent', text: all, id, isCopy })
  }

  /** For a reply that is recorded in pieces. */
  protected sayMore(piece: string | undefined): void {
    if (piece) this.emit({ kind: 'said', by: 'agent', text: piece, continues: true })
  }

  /** `content` is a string or a list of blocks. */
  protected say(by: Said['by'], content: unknown, typed?: string, id?: string): void {
    if (!this.#wantsWords) return
    const parts = by === 'user' ? typedIn(content) : textsIn(content)
    const all = parts.join('\n')
    if (all) this.emit({ kind: 'said', by, text: all, typed: typed ?? text(parts[0]), id })
  }
}

const textsIn = (content: unknown): string[] =>
  typeof content === 'string'
    ? [content]
    : objects(content).flatMap((block) => (block.thought || block.type === 'reasoning' ? [] : (text(block.text) ?? [])))

/** The first text of a message's content, which is a string or a list of blocks. */
export const textIn = (content: unknown): string | undefined => text(textsIn(content)[0])

/** All that a message's content says, less its thoughts and tools. */
export const allTextIn = (content: unknown): string => textsIn(content).join('\n')

/** The texts of a user's message, less what an editor or the agent has put around them. */
export const typedIn = (content: unknown): string[] => textsIn(content).map(withoutInserted).filter(Boolean)

/** Claude Code's tools that do nothing but wait for the user. Other agents have copied their names. */
export const CLAUDE_DIALOGS: ReadonlyMap<string, Wait> = new Map([
  ['AskUserQuestion', 'question'],
  ['ExitPlanMode', 'approval'],
])
