import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  approveInSubagent,
  ask,
  carryOn,
  compact,
  finish,
  finishBeforeSubagent,
  finishHeadless,
  forkByArguments,
  quit,
  startWithOneTurn,
  switchSession,
} from '../steps.mjs'

// Left out: chat.headers, which repeats chat.params, and the hooks that only rewrite prompts and tool descriptions.
const HOOKS = [
  'chat.message',
  'chat.params',
  'permission.ask',
  'command.execute.before',
  'shell.env',
  'tool.execute.before',
  'tool.execute.after',
  'experimental.session.compacting',
  'experimental.compaction.autocontinue',
]

/**
 * Saves every bus event and hook call where capture-hook would. It does so in the agent's own process, as a
 * monitor's plugin will: a child for each event falls seconds behind and clutters the process table.
 */
const PLUGIN = `
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
let count = 0
function save(event, payload) {
  if (event === 'plugin.added') return // dozens at each start, about OpenCode's built-in parts
  const name = [Date.now(), process.pid, String(count++).padStart(6, '0')].join('-')
  mkdirSync('/tmp/hooks', { recursive: true })
  writeFileSync('/tmp/hooks/.' + name, JSON.stringify(payload))
  renameSync('/tmp/hooks/.' + name, '/tmp/hooks/' + name + '.' + event)
}
export const Capture = async ({ directory }) => {
  save('load', { directory, pid: process.pid })
  return {
    ...Object.fromEntries(${JSON.stringify(HOOKS)}.map((name) => [name, async (input) => save(name, input)])),
    event: async ({ event }) => save(event.type, event),
    dispose: async () => save('dispose', { pid: process.pid }),
  }
}
`

const task = (more) => ({
  name: 'task',
  args: { description: 'Find the totals', prompt: 'Find where totals are summed', subagent_type: 'general', ...more },
})
const fromSubagent = ({ body }) => !body.tools.some((tool) => tool.function.name === 'task')

/** Hands the work to a sub-agent and returns the sub-agent's first request. */
async function delegate(lab, term) {
  ;(await ask(lab, term)).reply({ tools: [task()] })
  const sub = await lab.model.next()
  await lab.truth(term, 'working', 'sub-agent', 5)
  return sub
}

const scenarios = {
  fork: (lab) => forkByArguments(lab, () => ['--continue', '--fork']),

  /** As OpenCode comes: commands run without a question, whereas --auto asks and answers itself. */
  async allowedTool(lab) {
    const term = await lab.start('a', { vars: ['OPENCODE_PERMISSION={"bash":"allow"}'] })
    const turn = await ask(lab, term)
    // A step's tokens are stored only once its calls have ended, and this one is interrupted.
    turn.request.mayBeDropped = true
    turn.reply({ tools: [lab.agent.shell('touch built.txt && sleep 300')] })
    await lab.truth(term, 'working', 'tool', 6)
    await lab.agent.interrupt(term)
    await lab.truth(term, 'ready', 'interrupted', 5)
  },

  async subagent(lab) {
    const term = await lab.start()
    ;(await delegate(lab, term)).reply({ text: 'They are summed in the cart.' })
    await carryOn(lab, term)
  },

  async subagentApproval(lab) {
    const term = await lab.start()
    await approveInSubagent(lab, term, await delegate(lab, term), 'touch built.txt && sleep 6', {
      waitSeconds: 5,
      toolSeconds: 4,
    })
  },

  /** Experimental in this version. The dialog is that of a question, but what it asks for is permission. */
  async planApproval(lab) {
    const vars = ['OPENCODE_EXPERIMENTAL_PLAN_MODE=1', 'OPENCODE_PERMISSION={"edit":"allow"}']
    const term = await lab.start('a', { vars, args: ['--agent', 'plan'] })
    const turn = await ask(lab, term)
    const [filePath] = turn.request.raw.match(/\/home\/dev\/[\w ./-]+\/plans\/[\w-]+\.md/)
    turn.reply({ tools: [{ name: 'write', args: { filePath, content: '# Round the totals once\n' } }] })
    ;(await lab.model.next()).reply({ text: 'The plan is written.', tools: [{ name: 'plan_exit', args: {} }] })
    await term.waitFor(/switch to the build/i)
    await lab.truth(term, 'approval', 'plan', 5)
    lab.says({ asks: { kind: 'plan', text: /Round / } })
    await lab.agent.answer(term)
    await carryOn(lab, term)
  },

  async editApproval(lab) {
    const term = await lab.start()
    const args = { filePath: `${lab.cwd}/totals.js`, content: 'export const total = 0\n' }
    ;(await ask(lab, term)).reply({ tools: [{ name: 'write', args }] })
    await term.waitFor(lab.agent.screens.approval)
    await lab.truth(term, 'approval', 'edit', 5)
    lab.says({ asks: { kind: 'edit', text: /^\+\w/m, files: [/\.(js|txt)$/] } })
    await lab.agent.approve(term)
    await carryOn(lab, term)
  },

  /** One command runs, child process and all, while the other waits for permission. */
  async parallelTools(lab) {
    const term = await lab.start('a', { vars: ['OPENCODE_PERMISSION={"bash":{"*":"ask","sleep *":"allow"}}'] })
    ;(await ask(lab, term)).reply({ tools: [lab.agent.shell('sleep 14'), lab.agent.shell('touch built.txt')] })
    await term.waitFor(lab.agent.screens.approval)
    await lab.truth(term, 'approval', 'second of two calls', 5)
    await lab.agent.approve(term)
    await lab.truth(term, 'working', 'tool', 4)
    await finish(lab, term, await lab.model.next())
  },

  /** Experimental in this version: a sub-agent outlives the turn, and its report starts a new one. */
  async background(lab) {
    const term = await lab.start('a', { vars: ['OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS=1'] })
    ;(await ask(lab, term)).reply({ tools: [task({ background: true })] })
    await finishBeforeSubagent(lab, term, fromSubagent)
  },

  /** Commands that the agent answers itself, then a new session in the same process. */
  async localCommands(lab) {
    const term = await startWithOneTurn(lab)
    await term.submit('/rename')
    await term.waitFor(/Rename Session/i)
    await sleep(500)
    await term.submit(' for good')
    await lab.truth(term, 'ready', 'renamed')
    await switchSession(lab, term, '/new')
    await quit(lab, term)
  },

  async compaction(lab) {
    const term = await startWithOneTurn(lab)
    lab.agent.isMainTurn = () => true
    await compact(lab, term, 'The totals were fixed.')
    await term.waitFor(/The totals were fixed/)
    await lab.truth(term, 'ready', 'done')
    // A summary is no reply to the user.
    lab.says({ reply: undefined })
    await finish(lab, term, await ask(lab, term, 'Carry on'))
  },

  async retriesRunOut(lab) {
    const term = await lab.start()
    let turn = await ask(lab, term)
    for (let attempt = 1; attempt <= 5; attempt++) {
      turn.fail(503)
      await lab.truth(term, 'working', 'retrying', 2)
      turn = await lab.model.next()
    }
    turn.fail(503)
    await lab.truth(term, 'error', 'HTTP 503', 6)
  },

  /** A fetch of a slow page, served here on loopback: once approved, it is work. */
  async approveSlowFetch(lab) {
    const server = createServer((_req, res) => setTimeout(() => res.end('The docs.'), 10000))
    await new Promise((done) => server.listen(0, '127.0.0.1', done))
    const term = await lab.start('a', { vars: ['OPENCODE_PERMISSION={"webfetch":"ask"}'] })
    const args = { url: `http://127.0.0.1:${server.address().port}/docs`, format: 'text' }
    ;(await ask(lab, term)).reply({ tools: [{ name: 'webfetch', args }] })
    await term.waitFor(lab.agent.screens.approval)
    await lab.truth(term, 'approval', 'fetch', 4)
    await lab.agent.approve(term)
    await lab.truth(term, 'working', 'fetching', 7)
    await finish(lab, term, await lab.model.next())
  },

  /** A 429 that says to come back in three hours. The agent sleeps on it, and the user must learn of that. */
  async usageLimitForHours(lab) {
    const term = await lab.start()
    ;(await ask(lab, term)).fail(429, { retryAfter: 3 * 3600 })
    await term.waitFor(/retrying in (2h|3h|\d{3}s)/i, 20)
    await lab.truth(term, 'error', 'limit, retry in 3 h', 8)
    if (lab.tmux || lab.hooks) lab.says({ reason: { kind: 'limit', text: 'Scripted failure', resetsAt: /^2/ } })
    await lab.agent.interrupt(term)
    await lab.truth(term, 'ready', 'interrupted', 4)
  },

  async headless(lab) {
    lab.agent.started = () => {}
    const term = await lab.start('a', { args: ['run', 'Fix the checkout totals'] })
    await finishHeadless(lab, term, { seconds: 180 })
  },
}

/** For the drivers that play some of these too. */
export const pick = (names) => Object.fromEntries(names.split(' ').map((name) => [name, scenarios[name]]))

export function settings({ model }) {
  const models = { 'lab-model': { name: 'lab-model', limit: { context: 200000, output: 8000 } } }
  const options = { baseURL: `${model.url}/v1`, apiKey: 'made-up' }
  return {
    autoupdate: false,
    share: 'disabled',
    model: 'lab/lab-model',
    enabled_providers: ['lab'],
    provider: { lab: { npm: '@ai-sdk/openai-compatible', options, models } },
    permission: { bash: 'ask', edit: 'ask' },
  }
}

/** The agent fetches its plugin package into the config folder unless that looks done already. */
export function preparePlugins({ write, hook, version }, folder, pluginPackage) {
  const dependencies = { [pluginPackage]: version }
  write(`${folder}/package.json`, { dependencies })
  write(`${folder}/package-lock.json`, { packages: { '': { dependencies } } })
  write(`${folder}/node_modules/.keep`, '')
  if (hook) write(`${folder}/plugins/capture.js`, PLUGIN)
}

export default {
  name: 'OpenCode',
  package: 'opencode-ai',
  version: '1.19.5',
  protocol: 'chat',
  roots: ['.local/share/opencode'],
  keep: /opencode\.(db|log)$/,
  tables: /^(project|session|message|part|permission|session_message|session_input)$/,
  redact: (event) =>
    JSON.parse(JSON.stringify(event).replace(/<system-reminder>.*?<\/system-reminder>/g, '[left out]')),
  scenarios,
  screens: { approval: /Permission required/, error: /Scripted failure/ },

  prepare(lab) {
    lab.write('.config/opencode/opencode.json', { $schema: 'https://opencode.ai/config.json', ...settings(lab) })
    preparePlugins(lab, '.config/opencode', '@opencode-ai/plugin')
    return { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' }
  },
  command: ({ resume, autoApprove, vars = [], args = [] }) => [
    ...(vars.length ? ['env', ...vars] : []),
    'opencode',
    ...(resume ? ['--continue'] : []),
    ...(autoApprove ? ['--auto'] : []),
    ...args,
  ],
  async started(term) {
    await term.waitFor(/(Build|Plan).*lab-model/, 180)
    await sleep(1000)
  },
  isMainTurn: ({ body }) => body.tools?.length > 0,
  shell: (command) => ({ name: 'bash', args: { command } }),
  question: (question, labels) => ({
    name: 'question',
    args: {
      questions: [{ question, header: 'Currency', options: labels.map((label) => ({ label, description: label })) }],
    },
  }),
  write: (filePath, content) => ({ name: 'write', args: { filePath, content } }),
  twoApprovals(...names) {
    return names.map((name) => this.shell(`touch ${name}`))
  },
  approve: (term) => term.keys('Enter'),
  deny: (term) => term.keys('Escape'),
  answer: (term) => term.keys('Enter'),
  async interrupt(term) {
    term.keys('Escape')
    await term.waitFor(/again to interrupt/)
    term.keys('Escape')
  },
  quit: (term) => term.keys('C-d'),
}
