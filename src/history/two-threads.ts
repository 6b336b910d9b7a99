// Lets a second thread share a long reading of logs while the user waits. Each takes the next item when it is free.
import { SECOND_THREAD, workerPath } from '../os/self/assets.ts'
import type { Places } from '../toolkit/history/history.ts'
import type { Stored } from './queries.ts'
import type { SourceMemo } from './usage/sources.ts'

/** A source holds functions and cannot be sent to another thread, so it is found again there by these. */
export interface SourceKey {
  agent: string
  root: string
  path: string
}

/** What the second thread needs in order to do any of the items. */
export type Job = { places: Places } & (
  | { kind: 'usage'; items: readonly (SourceKey & { memo: SourceMemo })[] }
  | { kind: 'search'; items: readonly Stored[]; text: string }
)

export interface Order {
  job: Job
  /** Shared by both threads. It holds the index of the first item that neither has taken. */
  next: Int32Array
}

export function* takenFrom(next: Int32Array, length: number): Generator<number, undefined> {
  for (let index; (index = Atomics.add(next, 0, 1)) < length;) yield index
}

/**
 * Gives each item with its result, in their order. Without a `job`, this thread does them all. It also does those that the
 * other has left undone, so whatever has stopped that thread shows here too, if it lasts.
 */
export async function* onTwoThreads<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result | Promise<Result>,
  job?: Job,
): AsyncGenerator<[Item, Result]> {
  const next = new Int32Array(new SharedArrayBuffer(4))
  const ready = new Map<number, Result>()
  const worker =
    job && navigator.hardwareConcurrency > 1 ? new Worker(workerPath(SECOND_THREAD), { smol: true }) : undefined
  let isHelped = worker !== undefined
  let wake = (): void => {}
  worker?.addEventListener('message', ({ data }: MessageEvent<[number, Result]>) => {
    ready.set(...data)
    wake()
  })
  for (const ending of ['error', 'close'])
    worker?.addEventListener(ending, () => {
      isHelped = false
      wake()
    })
  if (job) {
    // A caller may give its whole machine for the places, and that cannot be sent.
    const { home, variables, dataFolder } = job.places
    worker?.postMessage({ job: { ...job, places: { home, variables: { ...variables }, dataFolder } }, next })
  }
  const taken = takenFrom(next, items.length)
  try {
    for (const [index, item] of items.entries()) {
      while (!ready.has(index)) {
        const own = taken.next().value ?? (isHelped ? undefined : index)
        if (own !== undefined) ready.set(own, await work(items[own] as Item))
        if (own === undefined) await new Promise<void>((resolve) => (wake = resolve))
        // Messages come in, and output goes out, only between two turns of the event loop.
        else if (job) await new Promise(setImmediate)
      }
      yield [item, ready.get(index) as Result]
      ready.delete(index)
    }
  } finally {
    worker?.terminate()
  }
}
