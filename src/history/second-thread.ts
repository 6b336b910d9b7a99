// The other side of two-threads.ts.
import { agentWithId } from '../agents/index.ts'
import { Tally } from '../core/tally.ts'
import type { Places, Source } from '../toolkit/history/history.ts'
import { type Job, type Order, type SourceKey, takenFrom } from './two-threads.ts'

declare const self: Worker

/** By agent and root, and then by path. */
const listed = new Map<string, Map<string, Source>>()

/** It throws if the source has gone meanwhile, which leaves the rest to the first thread. */
async function sourceFor({ agent, root, path }: SourceKey, places: Places): Promise<Source> {
  const history = await agentWithId(agent)?.history?.()
  const list = (): Map<string, Source> =>
    new Map(history?.sources({ ...places, root, tally: new Tally(root) }).map((each) => [each.path, each]))
  const source = listed.getOrInsertComputed(`${agent} ${root}`, list).get(path)
  if (!source) throw new Error(`${path} has gone`)
  return source
}

async function share<Item>(items: readonly Item[], next: Int32Array, work: (item: Item) => unknown): Promise<void> {
  for (const index of takenFrom(next, items.length)) self.postMessage([index, await work(items[index] as Item)])
}

async function help(job: Job, next: Int32Array): Promise<void> {
  if (job.kind === 'search') return share(job.items, next, (await import('./search.ts')).searchOf(job.text, job.places))
  const { readNews } = await import('./usage/sources.ts')
  return share(job.items, next, async (item) => readNews(await sourceFor(item, job.places), item.memo))
}

// In a worker, `exit` ends only the thread.
self.addEventListener(
  'message',
  ({ data }: MessageEvent<Order>) => void help(data.job, data.next).catch(() => process.exit(1)),
)
