// The icons, on a grid of 16 by 16. Each has its own outline, so that it can be told without its colour.
import type { IconName } from './menu-item.ts'

/** How far a point lies outside the shape; inside, it is negative. A layer's edge must never be nearer than this says. */
export type Shape = (x: number, y: number) => number
export type Layer = readonly [colour: number, ...shapes: Shape[]]

const disc =
  (cx: number, cy: number, radius: number): Shape =>
  (x, y) =>
    Math.hypot(x - cx, y - cy) - radius

const box =
  (cx: number, cy: number, halfWidth: number, halfHeight: number, corner: number): Shape =>
  (x, y) => {
    const dx = Math.abs(x - cx) - halfWidth + corner
    const dy = Math.abs(y - cy) - halfHeight + corner
    return Math.hypot(Math.max(dx, 0), Math.max(dy, 0)) + Math.min(Math.max(dx, dy), 0) - corner
  }

const line =
  (x1: number, y1: number, x2: number, y2: number, radius: number): Shape =>
  (x, y) => {
    const dx = x2 - x1
    const dy = y2 - y1
    const along = Math.min(1, Math.max(0, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)))
    return Math.hypot(x - x1 - along * dx, y - y1 - along * dy) - radius
  }

const outline =
  (shape: Shape, radius: number): Shape =>
  (x, y) =>
    Math.abs(shape(x, y)) - radius

const turned =
  (shape: Shape): Shape =>
  (x, y) =>
    shape(8 + (x - y) * Math.SQRT1_2, 8 + (x + y - 16) * Math.SQRT1_2)

/** The hook of a question mark: a ring without its lower left quarter. */
const hook: Shape = (x, y) => (x < 8 && y > 5.2 ? disc(6, 5.2, 0.85)(x, y) : outline(disc(8, 5.2, 2), 0.85)(x, y))

// Middle tones, which stand out on a white panel and on a black one.
const RED = 0xe5393d
const YELLOW = 0xf0a800
const GREEN = 0x27a355
const GREY = 0x858b94
const WHITE = 0xffffff
const BROWN = 0x3b2800

export const ICONS: Record<IconName, readonly Layer[]> = {
  approval: [
    [RED, disc(8, 8, 7.3)],
    [WHITE, line(8, 4.2, 8, 8.3, 1.1), disc(8, 11.6, 1.25)],
  ],
  question: [
    [RED, box(8, 7, 7.2, 6.3, 3.2), line(5.2, 12, 3.2, 14.6, 1), line(6.6, 12.4, 3.2, 14.6, 1)],
    [WHITE, hook, line(8, 7.2, 8, 8, 0.85), disc(8, 10.7, 1.05)],
  ],
  error: [
    [RED, turned(box(8, 8, 6.1, 6.1, 1.8))],
    [WHITE, line(5.8, 5.8, 10.2, 10.2, 0.95), line(10.2, 5.8, 5.8, 10.2, 0.95)],
  ],
  working: [
    [YELLOW, box(8, 8, 7.7, 5, 5)],
    [BROWN, disc(4.4, 8, 1.25), disc(8, 8, 1.25), disc(11.6, 8, 1.25)],
  ],
  done: [
    [GREEN, box(8, 8, 6.8, 6.8, 2.4)],
    [WHITE, line(4.7, 8.3, 7, 10.6, 1), line(7, 10.6, 11.3, 5.6, 1)],
  ],
  ready: [[GREEN, outline(disc(8, 8, 5.3), 1.15)]],
  stopped: [[GREY, box(8, 8, 4.6, 4.6, 1.4)]],
  none: [[GREY, outline(box(8, 8, 3.6, 7, 3.6), 0.6), disc(8, 4.4, 1.4), disc(8, 8, 1.4), disc(8, 11.6, 1.4)]],
}
