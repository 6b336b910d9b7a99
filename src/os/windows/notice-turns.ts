// The tray icon has one balloon, and a click does not say what it showed. So notices take turns.
import type { Notice, Notifier } from '../notifier.ts'
import type { Balloon } from './ui/protocol.ts'

/** As long as Windows shows a toast, unless the user has chosen otherwise. */
export const TURN_MS = 5000

export interface Balloons {
  /** Says whether Windows took it. */
  show(balloon: Balloon): Promise<boolean>
  hide(): void
  onClick(listener: () => void): void
}

export function takingTurns(balloons: Balloons): Notifier {
  const waiting = new Map<string, Notice>()
  let current: { key: string; notice: Notice } | undefined
  let turn: Timer | undefined

  function giveTurn(key: string, notice: Notice): Promise<boolean> {
    clearTimeout(turn)
    waiting.delete(key)
    current = { key, notice }
    turn = setTimeout(moveOn, TURN_MS).unref()
    return balloons.show({ title: notice.title, body: notice.body, tone: notice.tone })
  }

  function moveOn(): void {
    clearTimeout(turn)
    turn = undefined
    const [next] = waiting
    if (next) giveTurn(...next).catch(() => {})
  }

  balloons.onClick(() => {
    current?.notice.click?.run()
    current = undefined
    moveOn()
  })

  async function withdraw(key: string): Promise<void> {
    waiting.delete(key)
    if (current?.key !== key) return
    current = undefined
    balloons.hide()
    moveOn()
  }

  return {
    withdraw,
    async show(key, notice) {
      if (turn && current?.key !== key) waiting.set(key, notice)
      else if (!(await giveTurn(key, notice))) throw new Error('the task bar does not take notifications')
    },
    async close() {
      waiting.clear()
      if (current) await withdraw(current.key)
    },
  }
}
