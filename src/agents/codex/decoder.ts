// A rollout's records as events.
import type { Said } from '../../core/signals.ts'
import { oneLine } from '../../core/text.ts'
import { count, isObject, type Json, object, objects, text, time, wordSet } from '../../core/values.ts'
import { isOlder } from '../../os/programs.ts'
import { allTextIn, Decoder, type Lookup, typedIn } from '../../toolkit/decoder.ts'
import type { Missing } from '../../toolkit/sources/log-follower.ts'
import { commandLine, describeTool } from '../../toolkit/asks.ts'
import { failureOf } from '../../toolkit/failure.ts'
import { type Call, type CallStep, parseCall, stepThatMayWait } from './calls.ts'
import { growthIn, type Ledger, limitsIn, requestIn } from './usage.ts'

/** Record and payload types that say nothing of the state. Any other that the reader does not know is counted. */
export const BOOKKEEPING =
  wordSet(`compacted world_state retained_context inter_agent_communication inter_agent_communication_metadata

  agent_reasoning agent_reasoning_raw_content collab_agent_interaction_end collab_agent_spawn_end collab_close_end
  collab_resume_end collab_waiting_end context_compacted dynamic_tool_call_request dynamic_tool_call_response
  entered_review_mode error exec_command_end exited_review_mode guardian_assessment image_generation_end
  mcp_tool_call_end patch_apply_end raw_response_completed sub_agent_activity thread_goal_updated thread_name_updated
  thread_rolled_back undo_completed view_image_tool_call web_search_end

  additional_tools agent_message compaction compaction_trigger configuration_update context_compaction ghost_snapshot
  image_generation_call message other tool_search_call tool_search_output web_search_call`)

/** The first version seen to record why a turn failed. */
const RECORDS_ERRORS = '0.177.0'
const ASYNC_QUESTION = 'async-question'
const PLAN = 'plan'

type Form = 'event' | 'item'

/** Who a thread is, from its first line. */
interface Origin {
  parentId?: string
  /** "user", "subagent", "guardian_review", … */
  source?: string
  /** The program that made it: "codex-tui", "Codex Desktop", … */
  originator?: string
  version?: string
}

export const isHelper = (source: string, parentId?: string): boolean =>
  /^(guardian|memory|thread_title|helper)/.test(source) || (source === 'subagent' && !parentId)

function originOf(meta: Json): Origin {
  const { subagent } = object(meta.source)
  const parentId = text(meta.parent_thread_id) ?? text(object(object(subagent).thread_spawn).parent_thread_id)
  // Older helpers, such as the reviewer, are marked only by a `source` that names no parent.
  const olderSource = subagent === undefined ? 'user' : parentId ? 'subagent' : 'helper'
  return {
    parentId,
    source: text(meta.thread_source) ?? olderSource,
    originator: text(meta.originator),
    version: text(meta.cli_version),
  }
}

const BARE_TYPES = wordSet('message reasoning function_call function_call_output local_shell_call')
const isBare = ({ type, record_type: kind }: Json): boolean => kind === 'state' || BARE_TYPES.has(type)

/** What Codex tells the model in the user's name: a whole element, the project's instructions, or a picture's frame. */
const NOT_TYPED = /^(<(\w+)[^>]*>.*<\/\2>\s*$|# AGENTS\.md instructions|<\/?image\b[^>]*>$)/s

/** Newer versions say of each block where it came from. */
function typedBlocks({ content, internal_chat_message_metadata_passthrough: about }: Json): unknown {
  const kinds = object(about).content_item_kinds
  if (!Array.isArray(content)) return content
  return objects(content).filter((block, index) =>
    Array.isArray(kinds) ? kinds[index] === 'user.text' : !NOT_TYPED.test(text(block.text) ?? ''),
  )
}

/** On Windows, a folder can have `\\?\` before its drive letter. */
export const folderIn = (cwd: unknown): string | undefined => text(cwd)?.replace(/^\\\\\?\\(?=\w:)/, '')

export class Rollout extends Decoder {
  readonly lookups: Lookup[] = [
    {
      find: 'first',
      facts: ['startedAt', 'cwd', 'branch', 'parentId', 'isHelper', 'summary', 'headless'],
      marker: '"timestamp"',
    },
    { find: 'last', facts: ['model', 'cwd'], marker: '"turn_context"' },
    { find: 'last', facts: ['updatedAt'], marker: '"type"' },
  ]
  override readonly usageMarkers = ['"token_', 'turn_context"', 'session_meta"']
  override readonly ledger: Ledger = {}
  origin?: Origin
  turnStartedAt?: number
  /** Under the policy "untrusted" a sandboxed command needs permission too. */
  asksAlways = false
  readonly #calls = new Map<string, Call>()
  readonly #found = { turn: false, tokens: false, settings: false }
  #turn: { planMode: boolean; plan?: string; awaitsReply: boolean } = { planMode: false, awaitsReply: false }
  /** Until late 2025, nothing marked a turn's start or end. */
  #marksTurns = false
  /** Most messages are written twice, as an event and as an item. This is the last one, until its second copy comes. */
  #unpaired?: { form: Form; said: string }

  /** Which thread a terminal shows depends on which of its threads had a turn last. */
  override get identity(): string {
    return `${super.identity} ${this.turnStartedAt} ${this.trail.end?.at} ${this.trail.turn?.since}`
  }

  read(record: Json): void {
    const { type, payload } = record
    const at = time(record.timestamp)
    if (type === 'session_meta' && isObject(payload)) return this.#readMeta(payload)
    // Before autumn 2025 records had no envelope, and all but the first had no time.
    if (type === undefined && at !== undefined && text(record.id)) return this.#readMeta(record)
    if (type !== undefined) this.note({ updatedAt: at ?? 0 })
    if (at === undefined && payload === undefined && isBare(record)) return this.#readMessage(record)
    if (at === undefined || !isObject(payload)) return this.tally.add('unknown-shapes', text(type))
    if ((count(record.ordinal) ?? Infinity) < (this.ledger.firstOrdinal ?? 0)) return

    if (type === 'turn_context') this.ledger.turn = text(payload.turn_id) ?? this.ledger.turn
    if (type === 'token_usage_record') this.emit(requestIn(payload, this.ledger, at))
    else if (type === 'event_msg') this.#readEvent(payload, at)
    // A summary of the context is written as a reply.
    else if (object(record.metadata).compaction_output) return
    else if (type === 'response_item') this.#readItem(payload, at)
    else if (type === 'turn_context') this.#noteSettings(payload)
    else if (payload.type === 'verified_answer') this.#endStep('question', undefined, at)
    else this.#skip(type)
  }

  override lookBack({ type, payload }: Json): Missing {
    const found = this.#found
    const event = object(payload)
    this.#marksTurns ||= event.type === 'task_complete' || event.type === 'task_started'
    found.turn ||= event.type === 'task_started'
    found.tokens ||= event.type === 'token_count' && isObject(event.info)
    found.settings ||= type === 'turn_context'
    if (!found.turn) return 'state'
    return found.tokens && found.settings ? 'nothing' : 'details'
  }

  override readHead(record: Json): boolean {
    return super.readHead(record) || this.details.parentId !== undefined
  }

  #skip(type: unknown): void {
    if (!BOOKKEEPING.has(type)) this.tally.add(text(type) ? 'unknown-events' : 'unknown-shapes', text(type))
  }

  /** A second one is the parent's, in the copied history. */
  #readMeta(meta: Json): void {
    this.ledger.firstOrdinal ??= count(meta.subagent_history_start_ordinal) ?? 0
    this.ledger.turn = text(meta.id)
    if (this.origin) return
    this.origin = originOf(meta)
    const { source = 'user', parentId } = this.origin
    this.note({
      parentId,
      isHelper: isHelper(source, parentId),
      headless: this.origin.originator === 'codex_exec' || meta.source === 'exec',
      summary: text(meta.agent_path)?.split('/').at(-1) ?? text(meta.agent_nickname),
      cwd: folderIn(meta.cwd),
      branch: text(object(meta.git).branch),
      startedAt: time(meta.timestamp),
    })
  }

  #noteSettings({ model, cwd, approval_policy: policy, approvals_reviewer: reviewer }: Json): void {
    this.asksAlways = policy === 'untrusted'
    const hasAutomaticReviewer = (text(reviewer) ?? 'user') !== 'user'
    this.note({ model: text(model), cwd: folderIn(cwd), autoApprove: policy === 'never' || hasAutomaticReviewer })
  }

  #readEvent(event: Json, at: number): void {
    switch (event.type) {
      case 'task_started':
        this.#marksTurns = true
        this.note({ contextLimit: count(event.model_context_window) })
        return this.#startTurn(event.collaboration_mode_kind === 'plan', at)
      case 'task_complete':
        return this.#completeTurn(event, at)
      case 'turn_aborted':
        return this.emit({ kind: 'turn-end', outcome: 'interrupted', at })
      case 'item_completed':
        return this.#readCompleted(object(event.item), at)
      case 'user_message':
        if (!this.#marksTurns) this.#startTurn(false, at)
        return this.#readPrompt(event.message, at)
      case 'agent_message':
        this.#sayOnce('agent', event.message, 'event')
        this.#turn.awaitsReply = false
        if (this.#marksTurns) return this.emit({ kind: 'progress', activity: 'writing', late: true, at })
        // Where turns are unmarked, a reply is the end unless a call follows it and opens the turn again.
        return this.emit({ kind: 'turn-end', outcome: 'done', at })
      case 'token_count': {
        for (const each of [...growthIn(event, this.ledger, at), ...limitsIn(event, at)]) this.emit(each)
        const info = object(event.info)
        return this.note({
          contextUsed: count(object(info.last_token_usage).total_tokens),
          contextLimit: count(info.model_context_window),
        })
      }
      case 'thread_settings_applied': {
        const settings = object(event.thread_settings)
        this.#noteSettings(settings)
        // Leaving plan mode shows that the plan's dialog has been dismissed.
        const leftPlanMode =
          object(settings.collaboration_mode).mode === 'default' && this.trail.waits.some(({ id }) => id === PLAN)
        return leftPlanMode ? this.emit({ kind: 'wait-end', id: PLAN, at }) : undefined
      }
      default:
        return this.#skip(event.type)
    }
  }

  #startTurn(planMode: boolean, at: number): void {
    this.turnStartedAt = at
    this.#calls.clear()
    this.#turn = { planMode, awaitsReply: false }
    this.emit({ kind: 'turn-start', at })
  }

  #completeTurn(event: Json, at: number): void {
    const failedSilently =
      this.#turn.awaitsReply && !event.last_agent_message && isOlder(this.origin?.version, RECORDS_ERRORS)
    const failed = Boolean(event.error) || failedSilently
    const { message, codex_error_info: code } = object(event.error)
    const failure = failed ? failureOf(message, at, { code }) : undefined
    this.emit({ kind: 'turn-end', outcome: failed ? 'failed' : 'done', failure, at })
    // Only a terminal's own thread shows the dialog "Implement this plan?".
    if (failed || this.#turn.plan === undefined || this.origin?.parentId || this.origin?.originator === 'codex_exec')
      return
    const tool = describeTool('plan', { plan: this.#turn.plan })
    this.emit({ kind: 'wait-start', id: PLAN, wait: 'approval', tool, beyondStatus: true, traceless: true, at })
  }

  #sayOnce(by: Said['by'], content: unknown, form: Form): void {
    const words = (by === 'user' ? typedIn(content).join('') : allTextIn(content)).replace(/\s+/g, '')
    if (!words) return
    const said = `${by} ${Bun.hash(words)}`
    const isTwin = this.#unpaired?.said === said && this.#unpaired.form !== form
    this.#unpaired = isTwin ? undefined : { form, said }
    // If reading begins between the two copies, their shared id still shows that they are one message.
    if (!isTwin) this.say(by, content, undefined, said)
  }

  /** Some rollouts hold the conversation in this form alone. */
  #readMessage(item: Json): void {
    if (item.type !== 'message') return
    if (item.role === 'user') this.#sayOnce('user', typedBlocks(item), 'item')
    if (item.role !== 'assistant') return
    const [before = '', plan, after = ''] = allTextIn(item.content).split(/<proposed_plan>([^]*)<\/proposed_plan>/)
    this.#sayOnce('agent', before + after, 'item')
    if (plan) this.#sayPlan(plan)
  }

  #readPrompt(content: unknown, at: number): void {
    this.#turn.awaitsReply = true
    this.#sayOnce('user', content, 'event')
    this.emit({ kind: 'wait-end', id: ASYNC_QUESTION, at })
  }

  /** These can come after the turn's end, so none of them opens a turn. */
  #readCompleted(item: Json, at: number): void {
    if (item.type === 'UserMessage') this.#readPrompt(item.content, at)
    else if (item.type === 'Plan') this.#readPlan(text(item.text) ?? '')
    else if (item.type === 'CommandExecution') this.#endStep('command', oneLine(commandLine(item.command)), at)
    else if (item.type === 'FileChange') this.#endStep('patch', undefined, at)
    else if (item.type === 'AgentMessage') {
      this.#sayOnce('agent', item.content, 'event')
      this.#turn.awaitsReply = false
      this.emit({ kind: 'progress', activity: 'writing', late: true, at })
      if (objects(item.questions).length === 0 || !this.trail.turn) return
      const tool = describeTool('request_user_input_async', { questions: item.questions })
      this.emit({ kind: 'wait-start', id: ASYNC_QUESTION, wait: 'question', tool, beyondStatus: true, at })
    }
  }

  #readPlan(plan: string): void {
    this.#turn.plan = plan
    this.#sayPlan(plan)
  }

  #sayPlan(plan: string): void {
    this.sayCall(describeTool('plan', { plan: plan.trim() }), PLAN)
  }

  #readItem(item: Json, at: number): void {
    const id = String(item.call_id)
    switch (item.type) {
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call': {
        const call = parseCall(item)
        this.#calls.set(id, call)
        this.emit({ kind: 'call-start', id, tool: call.steps[0]?.tool ?? { name: String(item.name) }, at })
        for (const { tool } of call.steps.slice(1)) this.sayCall(tool)
        return this.#markWait(id, call, at)
      }
      case 'function_call_output':
      case 'custom_tool_call_output':
        this.#calls.delete(id)
        return this.emit({ kind: 'call-end', id, at })
      case 'message':
        return this.#readMessage(item)
      case 'reasoning':
        return this.emit({ kind: 'progress', activity: 'thinking', late: true, at })
      default:
        return this.#skip(item.type)
    }
  }

  /** No approval is ever recorded, so each is a guess. So is a question outside plan mode, which is refused at once. */
  #markWait(id: string, call: Call, at: number): void {
    const next = stepThatMayWait(call, this.asksAlways)
    if (!next) return this.emit({ kind: 'wait-end', id, at })
    const guess = next.wait === 'approval' || !this.#turn.planMode
    const beyondHooks = next.step.kind === 'permission'
    this.emit({ kind: 'wait-start', id, wait: next.wait, tool: next.step.tool, guess, beyondHooks, at })
  }

  #endStep(kind: CallStep['kind'], summary: string | undefined, at: number): void {
    for (const [id, call] of this.#calls) {
      const ofKind = call.steps.filter((step) => step.kind === kind)
      // A script can build its command at run time, and then the log's text is not the script's.
      const isBuilt = ({ tool }: CallStep): boolean => !summary || !tool.summary
      const step = ofKind.find(({ tool }) => tool.summary === summary) ?? ofKind.find(isBuilt)
      if (!step || !this.trail.turn) continue
      const before = stepThatMayWait(call, this.asksAlways)?.step
      call.steps.splice(call.steps.indexOf(step), 1)
      if (stepThatMayWait(call, this.asksAlways)?.step !== before) this.#markWait(id, call, at)
      return
    }
  }
}
