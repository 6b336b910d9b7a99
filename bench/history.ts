// What `scan`, `list`, `search`, `show` and `usage` take on a heavy user's history, and what ccusage takes to read it.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { $ } from 'bun'
import { totalTokens } from '../src/core/usage.ts'
import { withCleanUp } from '../test/support/clean-up.ts'
import { Cli } from '../test/support/cli.ts'
import { scratchFolder } from '../test/support/scratch.ts'
import { figure, percentile } from './figures.ts'
import { fillHome, PROMPT, TOOL_OUTPUT } from './history-home.ts'
import { timed, timedWhosup, weighed, weighedWhosup } from './stage.ts'

const CCUSAGE = 'ccusage@20.0.24'
const [sessions = 2000, megabytes = 1024] = process.argv.slice(2).map(Number)

/** A machine's speed drifts, so the commands that are compared take turns, and each figure is a median. */
const ROUNDS = 7

/** It is installed for this run alone, and sees only the scratch home folder. */
async function installCcusage() {
  const folder = scratchFolder()
  await $`npm install --silent --ignore-scripts --no-audit --no-fund --prefix ${folder} ${CCUSAGE}`
  return (...args) => ['node', join(folder, 'node_modules/ccusage/src/cli.js'), ...args, '--json', '--offline']
}

function expectSameTokens(cli, ccusage, output) {
  const theirs = JSON.parse(timed(ccusage('claude', 'daily'), cli.env).output).totals.totalTokens
  const groups = output.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
  const ours = totalTokens(groups.find(({ key }) => key === 'claude'))
  if (!ours || ours !== theirs) throw new Error(`Claude Code has ${ours} tokens, and in ccusage ${theirs}`)
}

/** Each command that is the first has a data folder of its own. */
async function playRound(cli, ccusage) {
  const [ofUsage, ofScan, ofList] = Array.from({ length: 3 }, () => `--data-dir=${scratchFolder()}`)
  const usage = ['usage', '--by', 'agent', '--json', ofUsage]
  return {
    usage: await weighedWhosup(cli, ...usage),
    repeatedUsage: timedWhosup(cli, ...usage),
    theirs: await weighed(ccusage('session'), cli.env),
    scan: timedWhosup(cli, 'scan', ofScan),
    list: timedWhosup(cli, 'list', ofList),
    search: timedWhosup(cli, 'search', '--json', 'zebra crossing', ofScan),
  }
}

async function compare(cli) {
  const ccusage = await installCcusage()
  const rounds = []
  while (rounds.length < ROUNDS) rounds.push(await playRound(cli, ccusage))
  expectSameTokens(cli, ccusage, rounds[0].usage.output)
  const median = (name, key = 'seconds') =>
    percentile(
      rounds.map((round) => round[name][key]),
      50,
    )
  function showWeight(name, most) {
    figure('  its CPU time', median(name, 'cpuSeconds'), 's')
    if (process.platform === 'linux') figure('  its peak memory', median(name, 'megabytes'), 'MB', most)
  }
  const theirs = median('theirs')
  figure(`${CCUSAGE} session --json --offline`, theirs, 's')
  showWeight('theirs')
  figure('The first usage', median('usage'), 's', theirs)
  showWeight('usage', median('theirs', 'megabytes') / 2)
  figure('A repeated usage', median('repeatedUsage'), 's', theirs / 5)
  figure('The first scan', median('scan'), 's', theirs / 3)
  figure('The first list', median('list'), 's', theirs / 3)
  figure('search for what is nowhere', median('search'), 's', theirs / 2)
}

function expectRight(cli, made, listed, hits) {
  const byId = new Map(listed.map((line) => JSON.parse(line)).map((row) => [row.id, row]))
  const wrong = made.filter(({ id, title, cwd }) => byId.get(id)?.title !== title || byId.get(id).cwd !== cwd)
  if (wrong.length > 0 || hits.length < made.length)
    throw new Error(`${wrong.length} sessions are listed wrong, and ${hits.length} were found`)
  const data = cli.path('.local/share/whosup')
  const leak = readdirSync(data).find((name) =>
    [PROMPT, TOOL_OUTPUT].some((text) => readFileSync(join(data, name)).includes(text)),
  )
  if (leak) throw new Error(`${leak} holds conversation text`)
}

await withCleanUp(async () => {
  const cli = new Cli()
  const made = fillHome(cli.home, sessions, megabytes)
  function measure(name, args, budget) {
    const { seconds, output } = timedWhosup(cli, ...args)
    figure(name, seconds, 's', budget)
    return output.split('\n').filter(Boolean)
  }

  await compare(cli)
  measure('Start-up alone', ['--version'])
  timedWhosup(cli, 'scan')
  measure('A repeated scan', ['scan'], 0.5)
  appendFileSync(made[0].path, made[0].turn)
  measure('A scan after a turn in the largest log', ['scan'])
  const listed = measure('list', ['list', '--json'])
  measure('show, of the largest log', ['show', '--json', made[0].id])
  measure('search for what is in every tool output', ['search', '--json', TOOL_OUTPUT])
  expectRight(cli, made, listed, measure('search for what is in every prompt', ['search', '--json', PROMPT]))
})
