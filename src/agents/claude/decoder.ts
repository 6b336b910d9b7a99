// A transcript's records as events.
import { basename, dirname } from 'node:path'
import type { Facts } from '../../core/signals.ts'
import type { UsageEvent } from '../../core/signals.ts'
import type { Tally } from '../../core/tally.ts'
import type { OpenCall } from '../../core/trail.ts'
import { count, isObject, type Json, object, objects, sumOf, text, time } from '../../core/values.ts'
import type { Failure } from '../../core/vocabulary.ts'
import { CLAUDE_DIALOGS, Decoder, type Lookup, textIn, typedIn } from '../../toolkit/decoder.ts'
import type { Missing } from '../../toolkit/sources/log-follower.ts'
import { failureOf } from '../../toolkit/failure.ts'
import { usageIn } from './usage.ts'

/** The user's lines that are the echo of a local command. */
const LOCAL_COMMAND = /^<(command-(name|message)>|local-command-|bash-)/
/** A skill or a command of the user's own. Unlike a local command, it names its message first. */
const SKILL_CALL =
  /^<command-message>[^<]*<\/command-message>\s*<command-name>([^<]*)<\/command-name>\s*<command-args>(.+)<\/command-args>/s
const INTERRUPTION = '[Request interrupted by user'
const TURN_ENDINGS = new Set<unknown>(['end_turn', 'stop_sequence', 'refusal'])
const ABOUT_A_SESSION = new Set<unknown>(['custom-title', 'ai-title', 'summary', 'relocated', 'cost-state'])
const NEVER_ASKS = new Set<unknown>(['auto', 'bypassPermissions', 'dontAsk'])
const SUBAGENT_TOOLS = new Set(['Agent', 'Task'])
const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'NotebookEdit', 'Write'])

function textOf(message: Json): string | undefined {
  return text(message.content) ?? text(objects(message.content).findLast(({ type }) => type === 'text')?.text)
}

/** What starts a turn: typed by the user, or sent by the agent to itself when a background task ends. */
function isPrompt(record: Json): boolean {
  const message = object(record.message)
  if (record.type !== 'user' || record.isMeta || record.isCompactSummary) return false
  if (objects(message.content).some(({ type }) => type === 'tool_result')) return false
  const said = textOf(message) ?? ''
  if (said.startsWith('<ide_') && typedIn(message.content).length === 0) return false
  return !LOCAL_COMMAND.test(said) && !said.startsWith(INTERRUPTION)
}

const isHuman = ({ origin, isMeta }: Json): boolean => !isMeta && (object(origin).kind ?? 'human') === 'human'

function contextUsed({ usage }: Json): number | undefined {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = object(usage)
  return sumOf([input_tokens, cache_read_input_tokens, cache_creation_input_tokens]) || undefined
}

function failureIn({ message, apiErrorParams, apiErrorStatus, error, quotaLimits }: Json, at: number): Failure {
  const [shown, seconds] = [textOf(object(message)), count(object(quotaLimits).resetsAt)]
  // Claude Code rewords some failures, such as a usage limit, and then its own words say more than the server's.
  const words = (shown?.startsWith('API Error') && text(object(apiErrorParams).server_message)) || shown
  return failureOf(words, at, { status: apiErrorStatus, code: error, resetsAt: seconds && seconds * 1000 })
}

/** From the meta.json beside a sub-agent's transcript. */
export const subagentTitle = (meta: Json): string | undefined => text(meta.description) ?? text(meta.agentType)

/** The totals are written on leaving, and the summaries of old versions stand first. */
const NEAR_AN_END = 32 * 2 ** 10
/** `claude -p` is "sdk-cli", and a program that uses the SDK is "sdk-ts" or "sdk-py". */
export const isHeadless = (entrypoint: string | undefined): boolean | undefined => entrypoint?.startsWith('sdk-')

const MESSAGE_LOOKUPS: Lookup[] = [
  { find: 'first', facts: ['startedAt', 'cwd', 'parentId'], marker: '"message"' },
  { find: 'first', facts: ['promptedAt'], marker: '"user"' },
  { find: 'last', facts: ['model'], marker: '"assistant"' },
  { find: 'last', facts: ['updatedAt', 'branch', 'headless'], marker: '"message"' },
]
const SESSION_LOOKUPS: Lookup[] = [
  ...MESSAGE_LOOKUPS,
  { find: 'last', facts: ['linesAdded', 'linesRemoved'], marker: '"cost-state"', reach: NEAR_AN_END },
  { find: 'last', facts: ['customTitle'], marker: '"custom-title"', isLasting: true, isRepeated: true },
  { find: 'last', facts: ['generatedTitle'], marker: '"ai-title"' },
  {
    find: 'first',
    facts: ['summary'],
    marker: '"summary"',
    reach: NEAR_AN_END,
    unless: (known) => !!known.generatedTitle,
  },
]

/** The name of the folder that holds a working folder's transcripts. A long one is cut and hashed. */
export const storeNameOf = (cwd = ''): string => cwd.replace(/[^a-zA-Z0-9]/g, '-')

export const subagentIdOf = (path: string): string | undefined => /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1]

export class Transcript extends Decoder {
  readonly lookups: Lookup[]
  override readonly usageMarkers = ['"usage"', 'Usage"', 'quotaLimits"']
  /** When /clear began this session. */
  clearedAt?: number
  /** When a turn last ended with no sub-agent still running. */
  subagentsDoneAt = 0
  readonly #id: string
  readonly #isSubagent: boolean
  readonly #started = new Set<unknown>()
  readonly #found = { reply: false, usage: false, title: false, prompt: false, state: false }
  #acceptsEdits = false
  #replyId?: unknown
  #requestsSinceMessage = 0

  constructor(tally: Tally, path: string) {
    super(tally)
    this.#id = basename(path, '.jsonl')
    this.#isSubagent = subagentIdOf(path) !== undefined
    // A transcript moves with its session. So if it is stored under the known folder, no later move need be looked for.
    const isAtHome = ({ cwd }: Facts): boolean => storeNameOf(cwd) === basename(dirname(path))
    const move: Lookup = { find: 'last', facts: ['cwd'], marker: '"relocatedCwd"', unless: isAtHome }
    this.lookups = this.#isSubagent ? MESSAGE_LOOKUPS : [...SESSION_LOOKUPS, move]
  }

  /** The call that a dialog would be about: of several, the first that has not begun. */
  get waitingCall(): OpenCall | undefined {
    return this.trail.calls.find(({ id, tool }) => !this.#started.has(id) && !SUBAGENT_TOOLS.has(tool.name))
  }

  read(record: Json): void {
    if (this.#isForeign(record)) return
    switch (record.type) {
      case 'user':
      case 'assistant':
        return this.#readMessage(record)
      case 'system':
        return this.#readSystem(record)
      case 'attachment':
        return this.#readAttachment(object(record.attachment))
      case 'relocated':
        return this.note({ cwd: text(record.relocatedCwd) })
      case 'api-request':
        return this.#readRequest(record)
      case 'call-started':
        this.#started.add(record.toolUseId)
        return this.emit({ kind: 'wait-end', id: String(record.toolUseId), at: time(record.timestamp) ?? 0 })
      case 'permission-mode':
        return this.#noteMode(record.permissionMode)
      case 'custom-title':
        return this.note({ customTitle: text(record.customTitle) ?? '' })
      case 'ai-title':
        return this.note({ generatedTitle: text(record.aiTitle) })
      case 'summary':
        return this.note({ summary: text(record.summary) })
      case 'cost-state':
        return this.note({ linesAdded: count(record.totalLinesAdded), linesRemoved: count(record.totalLinesRemoved) })
      default:
        // Bookkeeping types come and go with every release, so an unknown type is counted only if it holds a message.
        if (!text(record.type)) return this.tally.add('unknown-shapes', 'no type')
        if (record.uuid && object(record.message).role) this.tally.add('unknown-events', text(record.type))
    }
  }

  override usageEventsIn(record: Json): UsageEvent[] {
    return usageIn(record)
  }

  override lookBack(record: Json): Missing {
    const found = this.#found
    if (!this.#isForeign(record)) {
      const prompt = isPrompt(record)
      if (record.type === 'assistant') {
        const { id } = object(record.message)
        // Every open call belongs to the last reply, so a record of an earlier one settles the state.
        found.state ||= found.reply && id !== this.#replyId
        found.usage ||= contextUsed(object(record.message)) !== undefined
        found.reply = true
        this.#replyId = id
      }
      found.state ||= prompt
      found.prompt ||= prompt
      found.title ||= record.type === 'ai-title' || record.type === 'custom-title'
    }
    if (!found.state) return 'state'
    return found.prompt && found.usage && (found.title || this.#isSubagent) ? 'nothing' : 'details'
  }

  override readHead(record: Json): boolean {
    const isEnough = super.readHead(record)
    // The mode may have changed in the part that is skipped, and a wait must not be hidden.
    this.details.autoApprove = undefined
    this.#acceptsEdits = false
    return isEnough
  }

  /**
   * Old versions wrote their sub-agents' lines into the main transcript. After /resume, another session's title can land
   * there too. Messages with another id are this session's own, copied from the one that it was forked from.
   */
  #isForeign({ type, isSidechain, sessionId }: Json): boolean {
    if (this.#isSubagent) return false
    return isSidechain === true || (ABOUT_A_SESSION.has(type) && (text(sessionId) ?? this.#id) !== this.#id)
  }

  #noteMode(mode: unknown): void {
    if (mode === undefined) return
    this.#acceptsEdits = mode === 'acceptEdits'
    this.note({ autoApprove: NEVER_ASKS.has(mode) })
  }

  #readMessage(record: Json): void {
    const at = time(record.timestamp)
    if (at === undefined || !isObject(record.message)) return this.tally.add('unknown-shapes', text(record.type))
    this.#requestsSinceMessage = 0
    this.note({
      parentId: this.#isSubagent ? text(record.sessionId) : undefined,
      cwd: text(record.cwd),
      branch: record.gitBranch === 'HEAD' ? undefined : text(record.gitBranch),
      headless: isHeadless(text(record.entrypoint)),
      startedAt: at,
      updatedAt: at,
    })
    if (record.type === 'user') this.#readUser(record, record.message, at)
    else this.#readReply(record, record.message, at)
    this.#markWaitingCall(at)
  }

  #readUser(record: Json, message: Json, at: number): void {
    const [typed, startsTurn] = [textOf(message), isPrompt(record)]
    if (typed?.startsWith('<command-name>/clear<')) this.clearedAt ??= at
    if (startsTurn && isHuman(record)) this.say('user', message.content, typedIn(message.content).at(-1))
    const skill = SKILL_CALL.exec(textIn(message.content) ?? '')
    if (skill && isHuman(record)) this.say('user', skill.slice(1).join(' '))
    this.#noteMode(record.permissionMode)
    for (const block of objects(message.content))
      if (block.type === 'tool_result') this.#endCall(String(block.tool_use_id), at)
    if (startsTurn) this.emit({ kind: 'turn-start', at })
    else if (typed?.startsWith(INTERRUPTION)) this.emit({ kind: 'turn-end', outcome: 'interrupted', at })
  }

  /** A prompt that is typed in mid-turn is kept in this form alone. So are the notices of background tasks. */
  #readAttachment(attachment: Json): void {
    const { type, commandMode = 'prompt', prompt } = attachment
    if (type === 'queued_command' && commandMode === 'prompt' && isHuman(attachment)) this.say('user', prompt)
  }

  #readReply(record: Json, message: Json, at: number): void {
    if (record.isApiErrorMessage)
      return this.emit({ kind: 'turn-end', outcome: 'failed', failure: failureIn(record, at), at })
    if (message.model === '<synthetic>') return
    this.note({ model: text(message.model), contextUsed: contextUsed(message) })
    this.say('agent', message.content)
    // The model is asked again only when every call has its result, even one on a line that was lost.
    if (message.id !== this.#replyId) for (const { id } of this.trail.calls) this.#endCall(id, at)
    this.#replyId = message.id

    for (const block of objects(message.content)) {
      if (block.type === 'tool_use') this.startCall(String(block.id), String(block.name), object(block.input), at)
      else this.progress(block.type === 'text' ? 'writing' : 'thinking', at)
    }
    if (TURN_ENDINGS.has(message.stop_reason)) this.emit({ kind: 'turn-end', outcome: 'done', at })
  }

  #endCall(id: string, at: number): void {
    this.#started.delete(id)
    this.emit({ kind: 'call-end', id, at })
  }

  /** For versions without a status. Commands and edits are guessed at; a slow tool of another kind gives no hint. */
  #markWaitingCall(at: number): void {
    const call = this.waitingCall
    if (!call || this.trail.waits.some(({ id }) => id === call.id)) return
    const { name } = call.tool
    const dialog = CLAUDE_DIALOGS.get(name)
    if (dialog) this.emit({ kind: 'wait-start', id: call.id, wait: dialog, at })
    else if (name === 'Bash' || (EDIT_TOOLS.has(name) && !this.#acceptsEdits)) {
      this.emit({ kind: 'wait-start', id: call.id, wait: 'approval', guess: true, at })
    }
  }

  #readRequest(record: Json): void {
    const at = time(record.timestamp)
    if (at === undefined || !/^(repl_main_thread|sdk|agent:)/.test(String(record.querySource))) return
    if (++this.#requestsSinceMessage > 1) this.emit({ kind: 'progress', activity: 'retrying', late: true, at })
  }

  #readSystem(record: Json): void {
    const at = time(record.timestamp)
    if (at === undefined) return
    if (record.subtype === 'api_error') {
      const failure = failureOf(record.error, at, { status: object(record.error).status })
      this.emit({ kind: 'progress', activity: 'retrying', retryInMs: count(record.retryInMs), failure, late: true, at })
    }
    if (record.subtype === 'turn_duration') {
      if (!record.pendingBackgroundAgentCount && !record.pendingWorkflowCount) this.subagentsDoneAt = at
      if (this.trail.turn) this.emit({ kind: 'turn-end', outcome: 'done', at })
    }
    if (record.subtype === 'compact_boundary') {
      this.emit({ kind: 'compaction', contextUsed: count(object(record.compactMetadata).postTokens) })
      // The service has answered, so an earlier failure is over.
      if (this.trail.end?.outcome === 'failed') this.emit({ kind: 'turn-end', at })
    }
  }
}
