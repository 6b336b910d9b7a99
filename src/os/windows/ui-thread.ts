// The app's side of the one thread that tray, light and notifications share.
import { EventEmitter } from 'node:events'
import { MessageChannel, Worker } from 'node:worker_threads'
import { UI_WORKER, workerPath } from '../self/assets.ts'
import type { Handle } from './native.ts'
import { type Orders, type Reports, WM_FINISH, WM_ORDERS } from './ui/protocol.ts'
import { user32 } from './user32.ts'

const SMTO_ABORTIFHUNG = 2
const CLOSE_MS = 1000

export interface UiThread {
  reports: EventEmitter<Reports & { ended: [] }>
  order<Name extends keyof Orders>(name: Name, ...values: Parameters<Orders[Name]>): void
  /** The first value of the next report of this name. Rejects if the thread fails or ends first. */
  nextReport<Name extends keyof Reports>(name: Name): Promise<Reports[Name][0]>
  close(): void
}

let shared: Promise<UiThread> | undefined

function start(): Promise<UiThread> {
  const { port1: port, port2 } = new MessageChannel()
  const worker = new Worker(workerPath(UI_WORKER), { workerData: port2, transferList: [port2] })
  const reports: UiThread['reports'] = new EventEmitter()
  port.on('message', ([name, ...values]: [string, ...unknown[]]) => (reports as EventEmitter).emit(name, ...values))
  reports.on('fault', (message) => reportError(new Error(message)))

  function threadOf(window: Handle): UiThread {
    // The call waits until the icon is removed, because the icon of an ended process stays until the pointer touches
    // it.
    const close = (): void =>
      void user32.SendMessageTimeoutW(window, WM_FINISH, 0n, 0n, SMTO_ABORTIFHUNG, CLOSE_MS, null)
    process.once('exit', close)
    reports.once('ended', () => process.off('exit', close))
    return {
      reports,
      close,
      nextReport: (name) => nextReport(reports as EventEmitter, name),
      order(...order) {
        port.postMessage(order)
        user32.PostMessageW(window, WM_ORDERS, 0n, 0n)
      },
    }
  }

  return new Promise((resolve, reject) => {
    reports.once('ready', (window) => resolve(threadOf(window)))
    worker.on('error', reject).on('exit', () => {
      shared = undefined
      port.close()
      reports.emit('ended')
    })
  })
}

export const uiThread = (): Promise<UiThread> => (shared ??= start())

export async function closeUiThread(): Promise<void> {
  await shared?.then(
    (thread) => thread.close(),
    () => {},
  )
}

function nextReport<Value>(reports: EventEmitter, name: string): Promise<Value> {
  return new Promise((resolve, reject) => {
    const listeners = Object.entries({
      [name]: resolve,
      fault: (message: string) => reject(new Error(message)),
      ended: () => reject(new Error("whosup's windows have closed")),
    })
    const stop = (): void => listeners.forEach(([event, listener]) => reports.off(event, listener).off(event, stop))
    for (const [event, listener] of listeners) reports.on(event, listener).on(event, stop)
  })
}
