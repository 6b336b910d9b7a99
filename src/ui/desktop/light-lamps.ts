// What the three lamps show, and how bright each is at each tick. Pure.
import { attention, mayCall, topLevel } from '../../core/attention.ts'
import { isSameSession, type Snapshot } from '../../core/snapshot.ts'

export type Pattern = 'off' | 'steady' | 'breathe' | 'flash' | 'pop'
export type Lamps = Readonly<Record<'red' | 'yellow' | 'green', Pattern>>
/** From 0, dim, to 1, lit; a pop overshoots. */
export type Levels = readonly [red: number, yellow: number, green: number]

export const POP_MS = 3000
export const TICK_MS = 100
const BREATH_TICKS = 20

/** A level for each tick of a cycle. The pop is stopped after one cycle. */
const LEVELS: Record<Pattern, readonly number[]> = {
  off: [0],
  steady: [1],
  // It has seven even levels from 0.3 to 1, because a smaller change would cost a frame that nobody sees.
  breathe: Array.from(
    { length: BREATH_TICKS },
    (_, tick) => (39 + 7 * Math.round(3 * Math.cos((2 * Math.PI * tick) / BREATH_TICKS))) / 60,
  ),
  // It flashes twice a second, because more than three times can cause seizures.
  flash: [1, 1, 1, 0.1, 0.1],
  pop: [0.6, 1.3, 1.15, ...Array<number>(POP_MS / TICK_MS - 5).fill(1), 0.6, 0.3],
}

/** Whether a turn has ended between the two. A session that turns up with an old finished turn does not count. */
export function hasTurnEnded(before: Snapshot, after: Snapshot, now: number): boolean {
  return topLevel(after.sessions).some((row) => {
    if (row.state !== 'ready' || row.outcome !== 'done' || !mayCall(row)) return false
    const was = before.sessions.find((each) => isSameSession(each, row))
    if (was && was.state !== 'ready' && was.state !== 'stopped') return true
    return was?.since !== row.since && now - Date.parse(row.since) < POP_MS
  })
}

export function lampsFor(snapshot: Snapshot, { justDone, motion }: { justDone: boolean; motion: boolean }): Lamps {
  const rows = topLevel(snapshot.sessions)
  const calls = new Set(rows.map(attention))
  const [waits, fails] = [calls.has('approval') || calls.has('question'), calls.has('error')]
  const works = rows.some(({ state, muted }) => state === 'working' && !muted)
  const lamps: Lamps = {
    red: waits ? 'flash' : fails ? 'steady' : 'off',
    yellow: works ? (waits ? 'flash' : 'breathe') : 'off',
    green: justDone && !waits && !fails && !works ? 'pop' : 'off',
  }
  return motion ? lamps : withoutMotion(lamps)
}

const levelAt = (pattern: Pattern, tick: number): number => LEVELS[pattern][tick % LEVELS[pattern].length] ?? 0

/** The levels at each tick of one cycle. */
export function cycleOf({ red, yellow, green }: Lamps): Levels[] {
  const length = Math.max(LEVELS[red].length, LEVELS[yellow].length, LEVELS[green].length)
  return Array.from({ length }, (_, tick) => [levelAt(red, tick), levelAt(yellow, tick), levelAt(green, tick)])
}

export function withoutMotion({ red, yellow, green }: Lamps): Lamps {
  const still = (pattern: Pattern): Pattern => (pattern === 'off' ? 'off' : 'steady')
  return { red: still(red), yellow: still(yellow), green: still(green) }
}
