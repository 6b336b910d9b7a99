// The app's end of the control socket, through which commands ask it.
import { existsSync, rmSync, watch } from 'node:fs'
import type { Snapshot } from '../core/snapshot.ts'
import { messageOf, unlessThrown } from '../core/values.ts'
import type { Live } from '../engine/live.ts'
import { appFolder, controlSocket, type Requests, USES_PIPE } from '../os/self/control-client.ts'
import type { EditorRequests } from '../ui/editor/protocol.ts'
import { type Answer, servePosts } from './plain-http.ts'

/** A folder is removed file by file, and nothing must be put back into it meanwhile. */
const REMOVAL_MS = 200
/** No event tells that a folder further up has been moved. */
const CHECK_EVERY_MS = 15_000

/**
 * Only the holder of the app's lock may call this: a socket that is there already was left by a crash. A socket that is
 * removed is made again. Once the lock's file is removed, a second app could start, so `onLockLost` must end this one.
 */
export async function serveControl(
  dataFolder: string,
  requests: Requests & EditorRequests,
  holdsLock: () => boolean,
  onLockLost: () => void,
): Promise<{ stop(): void }> {
  const unix = controlSocket(dataFolder)
  rmSync(unix, { force: true })
  const handlers = new Map(Object.entries(requests) as [string, (...values: unknown[]) => unknown][])
  async function respond(name: string, body: string): Promise<Answer> {
    const handle = handlers.get(name)
    if (!handle) return [404, `the running app cannot do "${name}"; run whosup stop`]
    try {
      return [200, JSON.stringify((await handle(...(JSON.parse(body) as unknown[]))) ?? null)]
    } catch (error) {
      return [500, messageOf(error)]
    }
  }
  async function listen(): Promise<void> {
    if (USES_PIPE) (await import('../os/windows/control-pipe.ts')).servePipe(unix, respond)
    else servePosts(unix, respond)
  }

  let isStopped = false
  async function stayInReach(): Promise<void> {
    if (!holdsLock()) onLockLost()
    else if (!isStopped && !existsSync(unix)) await listen()
  }
  // A folder that cannot be read or written shows in health, and the next check tries again.
  const check = (): void => void stayInReach().catch(() => {})

  await listen()
  setInterval(check, CHECK_EVERY_MS)
  let soon: Timer | undefined
  function checkSoon(): void {
    clearTimeout(soon)
    soon = setTimeout(check, REMOVAL_MS)
  }
  // If the system has no watch to spare, the regular check remains.
  unlessThrown(() => watch(appFolder(dataFolder), checkSoon).on('error', check))
  return {
    stop() {
      isStopped = true
      // Without the lock, the socket may be the next app's.
      if (holdsLock()) rmSync(unix, { force: true })
    },
  }
}

/** This is shorter than the timeout at either end of the control socket. */
const LONGEST_MS = 3000

export const stampOf = (snapshot: Snapshot): string => Bun.hash(JSON.stringify(snapshot)).toString(36)

/** The snapshot once it is not the one with this stamp, or after a few seconds as it is. */
export async function nextSnapshot(live: Live, stamp: string): Promise<Snapshot> {
  if (stampOf(live.snapshot()) !== stamp) return live.snapshot()
  const { promise, resolve } = Promise.withResolvers<Snapshot>()
  const unsubscribe = live.subscribe(resolve)
  const timer = setTimeout(() => resolve(live.snapshot()), LONGEST_MS).unref()
  return promise.finally(() => {
    unsubscribe()
    clearTimeout(timer)
  })
}
