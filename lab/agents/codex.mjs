import { readFileSync, readdirSync, readlinkSync } from 'node:fs'
import { get } from 'node:http'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  ask,
  askAndFail,
  carryOn,
  compact,
  finish,
  forkByArguments,
  needApproval,
  planLimits,
  quit,
  startWithOneTurn,
} from '../steps.mjs'

const EVENTS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreModelRequest',
  'PostModelRequest',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PreCompact',
  'PostCompact',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'Interrupt',
]
const ESCALATE = { sandbox_permissions: 'require_escalated', justification: 'May I run the build?' }
const EMBEDDED = { args: ['--no-daemon'] }

/** Current models have one tool, `exec`, whose input is a script that calls the others. */
const script = (input) => ({ type: 'custom_tool_call', name: 'exec', input })
const call = (tool, args) => `tools.${tool}(${JSON.stringify(args)})`
const run = (tool, args) => script(`text(await ${call(tool, args)})`)
const team = (name, args) => ({ namespace: 'collaboration', name, args })
const sourceOf = ({ body }) => JSON.parse(body.client_metadata?.['x-codex-turn-metadata'] ?? '{}').thread_source
const from = (source) => ({ matches: (request) => sourceOf(request) === source })

// What the daemon tells a client that only asks, recorded as { op: 'rpc', method, params, result? }.

/** JSON-RPC over a WebSocket over a Unix socket. Frames from the client must be masked; a mask of zeros will do. */
function dial(socketPath, onMessage) {
  const headers = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': 13,
    'sec-websocket-key': btoa('sixteen bytes ok'),
  }
  return new Promise((resolve, reject) => {
    get({ socketPath, headers })
      .on('error', reject)
      .on('upgrade', (_response, socket, bytes) => {
        socket
          .on('error', () => {})
          .on('data', (more) => {
            for (bytes = Buffer.concat([bytes, more]); bytes.length >= 10;) {
              const short = bytes[1] & 127
              const [start, size] =
                short < 126
                  ? [2, short]
                  : short === 126
                    ? [4, bytes.readUInt16BE(2)]
                    : [10, Number(bytes.readBigUInt64BE(2))]
              if (bytes.length < start + size) break
              if ((bytes[0] & 15) === 1) onMessage(JSON.parse(bytes.subarray(start, start + size)))
              bytes = bytes.subarray(start + size)
            }
          })
        const send = (message) => {
          const body = Buffer.from(JSON.stringify(message))
          const size = body.length < 126 ? [128 | body.length] : [128 | 126, body.length >> 8, body.length & 255]
          socket.write(Buffer.concat([Buffer.from([0x81, ...size, 0, 0, 0, 0]), body]))
        }
        resolve({ socket, send })
      })
  })
}

async function observeDaemon(log) {
  const pending = new Map()
  const last = new Map()
  const { socket, send } = await dial(
    join(homedir(), '.codex/app-server-control/app-server-control.sock'),
    (message) => {
      const { id, method, params, result } = message
      if (!method) pending.get(id)?.(result)
      else if (/^thread\/(started|status\/changed|name\/updated|closed|archived)$/.test(method))
        log({ op: 'rpc', method, params })
    },
  )
  socket.on('close', () => pending.forEach((resolve) => resolve()))
  /** Asks, and records the answer if it differs from the last one. */
  async function poll(method, params, trim = (result) => result) {
    const id = pending.size + 1
    const result =
      !socket.destroyed && (await new Promise((resolve) => (pending.set(id, resolve), send({ id, method, params }))))
    if (!result) return
    const key = JSON.stringify([method, params])
    const text = JSON.stringify(trim(result), (name, value) =>
      /^(createdAt|updatedAt|recencyAt|readState)$/.test(name) ? undefined : value,
    )
    if (last.get(key) !== text) log({ op: 'rpc', method, params, result: trim(result) })
    last.set(key, text)
    return result
  }
  // Any other client name would end up in the originator and the User-Agent of the user's own sessions.
  await poll('initialize', { clientInfo: { name: 'codex_app_server_daemon', version: '0' } })
  send({ method: 'initialized' })
  for (; !socket.destroyed; await sleep(500)) {
    for (const threadId of (await poll('thread/loaded/list', {}))?.data ?? []) {
      await poll('thread/read', { threadId })
      const withoutTools = (result) => ({ ...result, data: result.data.map((server) => ({ ...server, tools: {} })) })
      await poll(
        'mcpServerStatus/list',
        { threadId, serverName: 'codex_tui', detail: 'toolsAndAuthOnly' },
        withoutTools,
      )
    }
  }
  log({ op: 'rpc', closed: true })
}

/** Adds to a process the thread that its environment names, and the TCP ports that it listens on. */
function describe(process) {
  try {
    const vars = readFileSync(`/proc/${process.pid}/environ`, 'utf8')
      .split('\0')
      .filter((entry) => /^CODEX_(THREAD|SESSION|TOOL_CALL)_ID=/.test(entry))
    const fds = readdirSync(`/proc/${process.pid}/fd`).map((fd) => readlinkSync(`/proc/${process.pid}/fd/${fd}`))
    const listening = readFileSync('/proc/net/tcp', 'utf8')
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter((row) => row[3] === '0A' && fds.includes(`socket:[${row[9]}]`))
      .map((row) => parseInt(row[1].split(':')[1], 16))
    return {
      ...process,
      argv: process.argv.map((arg) => (arg.includes('\n') ? '[script left out]' : arg)),
      open: process.open.filter(
        (path) => !/\.sqlite-(wal|shm)$|(goals|memories|queue|metadata)_\d+\.sqlite$/.test(path),
      ),
      ...(vars.length && { env: Object.fromEntries(vars.map((entry) => entry.split('='))) }),
      ...(listening.length && { listening }),
    }
  } catch {
    // The process has just ended.
  }
}

/** Rollouts hold the vendor's tool list and instructions, many of them too short for the recorder to leave out. */
function withoutPrompts(line) {
  if (!line.startsWith('{')) return line
  return JSON.stringify(JSON.parse(line), (key, value) => {
    if (value?.type === 'additional_tools') return { ...value, tools: [] }
    if (value?.type === 'world_state') return { ...value, payload: { full: value.payload.full, state: {} } }
    if (value?.role === 'developer' && value.content)
      return { ...value, content: [{ type: 'input_text', text: '[left out]' }] }
    if (
      key === 'text' &&
      /^(<turn_aborted>|The following is|The Codex agent|Assess |The active permission)/.test(value)
    )
      return '[left out]'
    return key === 'entries' ? value.slice(0, 2) : value
  })
}

const scenarios = {
  fork: (lab) => forkByArguments(lab, () => ['fork', '--last']),

  async limits(lab) {
    const term = await lab.start()
    for (const limits of [planLimits(42, 17), planLimits(93, 21)]) {
      const headers = limits.windows.flatMap(({ minutes, percent, resetsAt }, index) => {
        const prefix = `x-codex-${index === 0 ? 'primary' : 'secondary'}`
        return [
          [`${prefix}-used-percent`, percent],
          [`${prefix}-window-minutes`, minutes],
          [`${prefix}-reset-at`, resetsAt],
        ]
      })
      lab.model.sendHeaders(Object.fromEntries(headers))
      await finish(lab, term, await ask(lab, term))
      await limits.areShown(lab)
    }
  },

  /** Without the daemon, as every older version runs: the terminal's own process holds the rollout, and there is no socket to ask. */
  async embeddedApprove(lab) {
    const term = await lab.start('a', EMBEDDED)
    await needApproval(lab, term, await ask(lab, term), 'touch built.txt && sleep 8', 6)
    await lab.agent.approve(term)
    await lab.truth(term, 'working', 'tool', 5)
    await finish(lab, term, await lab.model.next())
    await quit(lab, term)
  },

  async embeddedQuestion(lab) {
    const term = await lab.start('a', { ...EMBEDDED, questions: true })
    ;(await ask(lab, term)).reply({
      tools: [lab.agent.question('Which currency should totals use?', ['Euro', 'Dollar'])],
    })
    await term.waitFor(/Which currency/)
    await lab.truth(term, 'question', undefined, 5)
    await lab.agent.answer(term)
    await finish(lab, term, await lab.model.next())
  },

  /** A model that calls its tools directly, as all did before scripts. */
  async directTools(lab) {
    const term = await lab.start('a', { args: ['--no-daemon', '--model', 'lab-model'] })
    ;(await ask(lab, term)).reply({ tools: [{ name: 'exec_command', args: { cmd: 'sleep 6' } }] })
    await lab.truth(term, 'working', 'tool', 5)
    ;(await lab.model.next()).reply({
      tools: [{ name: 'exec_command', args: { cmd: 'touch built.txt', ...ESCALATE } }],
    })
    await term.waitFor(lab.agent.screens.approval)
    await lab.truth(term, 'approval', 'touch built.txt', 5)
    await lab.agent.approve(term)
    await finish(lab, term, await lab.model.next())
  },

  /** The policy "never" refuses a request to leave the sandbox at once; nobody is asked. */
  async neverAsk(lab) {
    const term = await lab.start('a', { autoApprove: true })
    ;(await ask(lab, term)).reply({ tools: [lab.agent.shell('touch built.txt', { approval: true })] })
    const after = await lab.model.next()
    await lab.truth(term, 'working', 'thinking', 5)
    await finish(lab, term, after)
  },

  /** A second model decides in the user's place; while it does, the session is working. */
  async autoReview(lab) {
    const term = await lab.start('a', { args: ['--approve-for-me'] })
    ;(await ask(lab, term)).reply({ tools: [lab.agent.shell('touch built.txt && sleep 4', { approval: true })] })
    const review = await lab.model.next()
    await lab.truth(term, 'working', 'automatic review', 6)
    review.reply({
      text: '{"outcome":"allow","risk_level":"low","user_authorization":"high","rationale":"A local build."}',
    })
    await lab.truth(term, 'working', 'tool')
    await finish(lab, term, await lab.model.next(from('user')))
  },

  async editApproval(lab) {
    const term = await lab.start()
    ;(await ask(lab, term)).reply({
      tools: [run('apply_patch', `*** Begin Patch\n*** Add File: ${lab.home}/notes.txt\n+Round once.\n*** End Patch`)],
    })
    await term.waitFor(lab.agent.screens.approval)
    await lab.truth(term, 'approval', 'edit outside the folder', 5)
    lab.says({ asks: { kind: 'edit', text: /^\+\w/m, files: [/\.(js|txt)$/] } })
    await lab.agent.approve(term)
    await carryOn(lab, term)
  },

  /** One command runs while the other waits for permission. */
  async parallelTools(lab) {
    const term = await lab.start()
    const calls = [
      call('exec_command', { cmd: 'sleep 14', yield_time_ms: 30000 }),
      call('exec_command', { cmd: 'touch built.txt', ...ESCALATE }),
    ]
    ;(await ask(lab, term)).reply({ tools: [script(`text(await Promise.all([${calls.join(', ')}]))`)] })
    await term.waitFor(lab.agent.screens.approval)
    await lab.truth(term, 'approval', 'touch built.txt', 5)
    await lab.agent.approve(term)
    await lab.truth(term, 'working', 'tool', 5)
    await finish(lab, term, await lab.model.next())
  },

  /** The turn is over and the daemon says "idle", yet a dialog asks whether to carry out the plan. */
  async planApproval(lab) {
    const term = await lab.start('a', { questions: true })
    ;(await ask(lab, term)).reply({
      text: '<proposed_plan>\n# Fix the totals\n1. Round once, at the end.\n</proposed_plan>',
    })
    await term.waitFor(/Implement this plan\?/)
    await lab.truth(term, 'approval', 'plan', 5)
    lab.says({ asks: { kind: 'plan', text: /Round / } })
    term.keys('Enter')
    await carryOn(lab, term)
  },

  /** Dismissing the plan's dialog leaves no record, and nobody waits after it. */
  async planDismissed(lab) {
    const term = await lab.start('a', { questions: true })
    ;(await ask(lab, term)).reply({
      text: '<proposed_plan>\n# Fix the totals\n1. Round once, at the end.\n</proposed_plan>',
    })
    await term.waitFor(/Implement this plan\?/)
    await lab.truth(term, 'approval', 'plan', 4)
    term.keys('Escape')
    await lab.truth(term, 'ready', 'dismissed', 8)
  },

  async folderTrust(lab) {
    const cwd = `${lab.home}/work/blog`
    lab.write('work/blog/.codex/config.toml', '')
    const { started } = lab.agent
    lab.agent.started = (term) => term.waitFor(/Trust this folder/)
    const term = await lab.start('a', { cwd })
    await lab.truth(term, 'approval', 'folder trust', 8)
    if (lab.tmux) lab.says({ asks: { kind: 'other', text: /trust.* folder\?$/i } })
    term.keys('Enter')
    await started(term, lab, {})
    await lab.truth(term, 'ready', 'no prompt yet')
  },

  /** Outside plan mode a question does not block: the call returns at once, and here the model sleeps until the answer comes. */
  async asyncQuestion(lab) {
    const term = await lab.start()
    const questions = [{ title: 'Which currency should totals use?', options: ['Euro', 'Dollar'] }]
    ;(await ask(lab, term)).reply({ tools: [{ name: 'request_user_input_async', args: { questions } }] })
    ;(await lab.model.next()).reply({ tools: [{ namespace: 'clock', name: 'sleep', args: { duration_ms: 120000 } }] })
    await term.waitFor(/to answer/)
    await lab.truth(term, 'question', undefined, 5)
    term.keys('S-Left')
    await sleep(700)
    term.keys('Enter')
    await carryOn(lab, term)
  },

  async subagent(lab) {
    const term = await lab.start()
    ;(await ask(lab, term)).reply({
      tools: [team('spawn_agent', { task_name: 'review', message: 'Review the cart module' })],
    })
    ;(await lab.model.next(from('user'))).reply({ tools: [team('wait_agent', { timeout_ms: 120000 })] })
    const child = await lab.model.next(from('subagent'))
    await lab.truth(term, 'working', 'sub-agent', 5)
    child.reply({ text: 'The cart is fine.' })
    const after = await lab.model.next(from('user'))
    await lab.truth(term, 'working', 'thinking')
    await finish(lab, term, after)
  },

  async subagentApproval(lab) {
    const term = await lab.start()
    ;(await ask(lab, term)).reply({
      tools: [team('spawn_agent', { task_name: 'build', message: 'Run the build', fork_turns: 'none' })],
    })
    ;(await lab.model.next(from('user'))).reply({ tools: [team('wait_agent', { timeout_ms: 120000 })] })
    await needApproval(lab, term, await lab.model.next(from('subagent')), 'touch built.txt && sleep 5', 5)
    await lab.agent.approve(term)
    await lab.truth(term, 'working', 'sub-agent')
    ;(await lab.model.next(from('subagent'))).reply({ text: 'It builds.' })
    await finish(lab, term, await lab.model.next(from('user')))
  },

  /** The parent's turn is over when its sub-agent asks for permission. */
  async subagentAfterTurn(lab) {
    const term = await lab.start()
    ;(await ask(lab, term)).reply({
      tools: [team('spawn_agent', { task_name: 'build', message: 'Run the build', fork_turns: 'none' })],
    })
    ;(await lab.model.next(from('user'))).reply({ text: 'The build is under way.' })
    await term.waitFor(/under way/)
    await needApproval(lab, term, await lab.model.next(from('subagent')), 'touch built.txt', 5)
    await lab.agent.approve(term)
    ;(await lab.model.next(from('subagent'))).reply({ text: 'It builds.' })
    await term.waitFor(/Completed/)
    await lab.truth(term, 'ready', 'done')
  },

  /** A server left running is a child process, but no work. Its end is written after the turn's. */
  async background(lab) {
    const term = await lab.start()
    ;(await ask(lab, term)).reply({ tools: [run('exec_command', { cmd: 'sleep 8', yield_time_ms: 500 })] })
    await finish(lab, term, await lab.model.next())
    await lab.truth(term, 'ready', 'the command ends', 8)
  },

  /** The old thread stays loaded and locked for a minute beside the new one. */
  async newSession(lab) {
    const term = await startWithOneTurn(lab)
    await term.submit('/new')
    await term.waitFor(/Where should the new conversation run/)
    term.keys('Enter')
    await sleep(1500)
    await lab.truth(term, 'ready', 'new session')
    await finish(lab, term, await ask(lab, term, 'Rename the cart module'))
  },

  /** The thread goes on in a second rollout. */
  async editPrompt(lab, options) {
    const term = await lab.start('a', options)
    await finish(lab, term, await ask(lab, term))
    await finish(lab, term, await ask(lab, term, 'Now update the changelog'))
    for (const key of ['Escape', 'Escape', 'Enter']) {
      term.keys(key)
      await sleep(1000)
    }
    await finish(lab, term, await ask(lab, term, ' and the manual'))
  },

  embeddedEditPrompt: (lab) => scenarios.editPrompt(lab, EMBEDDED),

  /** It asks for rights, and not to run a command. */
  async requestPermissions(lab) {
    // The tool is offered only to a model that calls its tools directly.
    const args = ['--no-daemon', '--model', 'lab-model', '--enable', 'request_permissions_tool']
    const term = await lab.start('a', { args })
    const turn = await ask(lab, term)
    const request = { reason: 'May I fetch the rates?', permissions: { network: { enabled: true } } }
    turn.reply({ tools: [{ name: 'request_permissions', args: request }] })
    await term.waitFor(/grant these permissions/i, 20)
    await lab.truth(term, 'approval', 'rights', 6)
    await lab.agent.approve(term)
    await carryOn(lab, term)
  },

  async rename(lab) {
    const term = await startWithOneTurn(lab)
    await term.submit('/rename Totals in euros')
    await lab.truth(term, 'ready', 'renamed to Totals in euros')
  },

  async compaction(lab) {
    const term = await startWithOneTurn(lab)
    await compact(lab, term, 'The totals were fixed.')
    await term.waitFor(/compacted/i)
    await lab.truth(term, 'ready', 'compacted')
  },

  async localCommand(lab) {
    const term = await startWithOneTurn(lab)
    await term.submit('/status')
    await lab.truth(term, 'ready', '/status')
    term.keys('Escape')
    await sleep(700)
    await term.submit('!sleep 5')
    await term.waitFor(/Running sleep/)
    await lab.truth(term, 'working', 'shell escape')
    await term.waitFor(/You ran/)
    await lab.truth(term, 'ready', 'shell escape over')
  },

  async retriesRunOut(lab) {
    const term = await lab.start()
    await askAndFail(lab, term, 503)
    await lab.truth(term, 'working', 'retrying', 5)
    await term.waitFor(/■.*Scripted failure/, 180)
    await lab.truth(term, 'error', 'HTTP 503', 5)
  },

  /** Quitting the terminal does not stop the turn: the daemon carries on, asks for permission with nobody there, and can be rejoined. */
  async detached(lab) {
    const term = await lab.start()
    const turn = await ask(lab, term)
    await lab.agent.quit(term)
    await lab.exited(term)
    await lab.truth(term, 'working', 'no terminal', 5)
    turn.reply({ tools: [lab.agent.shell('touch built.txt', { approval: true })] })
    await lab.truth(term, 'approval', 'no terminal', 5)
    term.launch(['codex', 'resume', turn.request.body.client_metadata.thread_id])
    await term.waitFor(lab.agent.screens.approval)
    await lab.truth(term, 'approval', 'rejoined')
    await lab.agent.approve(term)
    await finish(lab, term, await lab.model.next())
  },

  async archive(lab) {
    const term = await lab.start('a', EMBEDDED)
    const turn = await ask(lab, term)
    await finish(lab, term, turn)
    await quit(lab, term)
    term.launch(['codex', 'archive', turn.request.body.client_metadata.thread_id])
    await term.waitFor(/Archived/i)
    await lab.truth(term, 'stopped', 'archived')
  },

  async headless(lab) {
    const term = await lab.start('a', { args: ['exec', 'Fix the checkout totals'] })
    const turn = await lab.model.next()
    await lab.truth(term, 'working', 'thinking')
    turn.reply({ tools: [lab.agent.shell('sleep 5')] })
    await lab.truth(term, 'working', 'tool')
    ;(await lab.model.next()).reply({ text: 'All set.' })
    await lab.exited(term)
    await lab.truth(term, 'stopped', 'finished')
  },
}

export default {
  name: 'Codex',
  package: '@openai/codex',
  version: '0.177.3',
  protocol: 'responses',
  roots: ['.codex'],
  keep: /sessions\/.*\.jsonl(\.zst)?$|\/(session_index|history)\.jsonl$|\/(state|thread_history)_\d+\.sqlite$|thread-writer-locks\/\w|\/daemon\.pid$/,
  tables: /^(threads|thread_spawn_edges|thread_turns)$/,
  screens: { approval: /Would you like to (run|make) the following/, error: /Scripted failure/ },
  scenarios,

  prepare({ write, model, cwd, hook }) {
    // The older `notify` program gets its payload as an argument.
    const notify = hook ? `notify = ${JSON.stringify(['sh', '-c', `printf %s "$0" | ${hook('notify')}`])}` : ''
    write(
      '.codex/config.toml',
      `model_provider = "lab"
check_for_update_on_startup = false
${notify}
[model_providers.lab]
name = "Lab"
base_url = "${model.url}/v1"
wire_api = "responses"
[projects."${cwd}"]
trust_level = "trusted"
[analytics]
enabled = false
[feedback]
enabled = false
[tui]
show_tooltips = false
[features]
daemon_updates = false
in_app_updates = false
plugins = false
apps = false
`,
    )
    write('.codex/app-server-daemon/settings.json', { updater: { autoUpdateEnabled: false } })
    if (hook) {
      const entry = (event) => [event, [{ hooks: [{ type: 'command', command: hook(event), timeout: 3 }] }]]
      write('.codex/hooks.json', { hooks: Object.fromEntries(EVENTS.map(entry)) })
    }
    return {}
  },
  command({ resume, autoApprove, args = [] }) {
    // `codex exec` shows no dialog in which hooks could be trusted.
    const trust = args[0] === 'exec' ? ['--dangerously-bypass-hook-trust'] : []
    return [
      'codex',
      ...(resume ? ['resume', '--last'] : []),
      ...args,
      ...trust,
      ...(autoApprove ? ['--ask-for-approval', 'never'] : []),
    ]
  },
  async started(term, _lab, { questions, args = [] }) {
    if (args[0] === 'exec') return
    // The input box is drawn before the session exists; the folder in the line under it comes with the session.
    const ready = /· [~/].*\n.*for shortcuts/
    await term.waitFor(new RegExp(`Hooks need review|${ready.source}`))
    await sleep(1000)
    if (/Hooks need review/.test(term.screen())) {
      term.keys('2')
      await sleep(300)
      term.keys('Enter')
      await term.waitFor(ready)
      await sleep(1000)
    }
    if (!questions) return
    await term.submit('/plan')
    await term.waitFor(/Plan mode/)
  },
  async observe(log) {
    // Connecting fails until the daemon has started.
    for (; ; await sleep(200)) await observeDaemon(log).catch(() => {})
  },
  describe,
  redact: (event) =>
    /rollout-/.test(event.path) && event.text
      ? { ...event, text: event.text.split('\n').map(withoutPrompts).join('\n') }
      : event,
  isMainTurn: (request) => /^(user|subagent|guardian)/.test(sourceOf(request) ?? 'user'),
  sideReply: () => ({ text: '{"title":"Fix checkout totals"}' }),
  shell: (cmd, { approval } = {}) => run('exec_command', { cmd, yield_time_ms: 30000, ...(approval && ESCALATE) }),
  question(question, labels) {
    const options = labels.map((label) => ({ label, description: `Use ${label}` }))
    return run('message_user__request_user_input', {
      questions: [{ id: 'currency', header: 'Currency', question, options }],
    })
  },
  write: (path, content) => run('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+${content}*** End Patch`),
  editsIn: '.',
  twoApprovals(...names) {
    const calls = names.map((name) => call('exec_command', { cmd: `touch ${name}`, ...ESCALATE }))
    return [script(`text(await Promise.all([${calls.join(', ')}]))`)]
  },
  unconfined: { args: ['--sandbox', 'danger-full-access'] },
  approve: (term) => term.keys('y'),
  deny: (term) => term.keys('Escape'),
  answer: (term) => term.keys('Enter'),
  interrupt: (term) => term.keys('Escape'),
  quit: (term) => term.keys('C-d'),
}
