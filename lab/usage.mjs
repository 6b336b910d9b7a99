// Compares what `whosup usage` counts with what the scripted model has sent.
import { USAGE } from './protocols/wire.mjs'

const EACH = { input: USAGE.input - USAGE.cached, cacheRead: USAGE.cached, cacheWrite: 0, output: USAGE.output }

/**
 * `replies` are { request, isMain }. A driver's `recordsUsageOf` says whether the agent writes down what a reply used:
 * true, false, or nothing where it may or may not. Without it, that holds for each main reply and may for any other.
 */
export function usageFaults(runWhosup, agent, replies) {
  const output = runWhosup('usage', '--by', 'agent', '--json')
  const groups = output.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []))
  const total = (kind) => groups.reduce((sum, group) => sum + group[kind], 0)
  const isRecorded = agent.recordsUsageOf ?? (({ isMain }) => isMain || undefined)
  const recorded = replies.map((reply) => (reply.request.mayBeDropped ? undefined : isRecorded(reply)))
  const [least, most] = [recorded.filter(Boolean).length, recorded.filter((each) => each !== false).length]
  const counted = total('output') / EACH.output
  console.error(`usage: ${counted} replies counted, of ${replies.length} sent and ${least} to ${most} recorded`)

  const isWhole =
    Number.isInteger(counted) && Object.entries(EACH).every(([kind, each]) => total(kind) === counted * each)
  if (!isWhole) return [`usage is no whole number of replies: ${output.trim()}`]
  if (counted >= least && counted <= most) return []
  return [`usage counts ${counted} replies, and not ${least === most ? least : `${least} to ${most}`}`]
}
