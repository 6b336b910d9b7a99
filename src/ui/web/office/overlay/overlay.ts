// What both renderers show on top of the room, where nothing can hide it: bubbles, name tags and signs.
import { isSilenced } from '../../../../core/attention.ts'
import { placeNames } from '../../../../core/projects.ts'
import type { Row } from '../../../../core/snapshot.ts'
import { PAINT } from '../art/colours.ts'
import { type Figure, HEAD } from '../art/figure.ts'
import { type Bounds, boundsOfPoints, moved, overlap } from '../bounds.ts'
import type { Lens, Scene } from '../scene.ts'
import type { Sheet } from '../sheet.ts'
import { distance, type Point } from '../sim/floor.ts'
import { fillAndStroke, type Sprite } from '../sprites.ts'
import { Arrangement, clamp } from './arrange.ts'
import { Labels, type Wording } from './labels.ts'

interface ProjectedPerson {
  figure: Figure
  /** Where the head is at rest, so that labels do not bob with it. */
  head: Point
  feet: Point
  radius: number
  /** Seated at a desk, with their back to the viewer. */
  isFromBehind: boolean
}

interface Signs {
  room: Arrangement
  placed: Array<{ projected: ProjectedPerson; sign: Sprite; at: Point }>
}

/** This many letters of a title fit on any sign. */
const SURE_TO_FIT = 10

function projectPerson(figure: Figure, lens: Lens): ProjectedPerson {
  const { person, size, isSeated, heading } = figure
  const head = lens.project(isSeated ? figure.head : [person.x, person.y, 1.3 * size])
  const feet = lens.project([person.x, person.y, 0])
  const ahead = lens.project([person.x + Math.cos(heading), person.y + Math.sin(heading), 0])
  return { figure, head, feet, radius: HEAD * size * lens.scale, isFromBehind: isSeated && ahead.y < feet.y }
}

const faceOf = ({ head, radius }: ProjectedPerson): Bounds =>
  moved({ left: -radius, top: -radius, width: 2 * radius, height: 2 * radius }, head)

function bodyOf({ head, feet, radius }: ProjectedPerson): Bounds {
  const top = head.y - radius * 1.3
  return { left: head.x - radius * 1.6, top, width: radius * 3.2, height: Math.max(feet.y - top, radius * 2.6) }
}

/** The head and the body without the arms. */
const trunkOf = (projected: ProjectedPerson): Bounds => ({
  ...bodyOf(projected),
  left: projected.head.x - projected.radius * 1.1,
  width: projected.radius * 2.2,
})

const isStanding = ({ figure }: ProjectedPerson): boolean => figure.person.path.length === 0

const HALF_TAIL = 15
/** A long tail is thinner, so that it hides less of the room. */
const TAIL_AREA = 700

/** The corners of a triangle from a sign's middle to its owner. */
function tailOf({ head, radius }: ProjectedPerson, sign: Sprite, at: Point): Point[] {
  const from = { x: at.x, y: at.y + sign.top / 2 }
  const angle = Math.atan2(head.y - from.y, head.x - from.x)
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
  const half = clamp(TAIL_AREA / (distance(head, from) - radius * 1.5), 5, Math.min(HALF_TAIL, sign.height / 4))
  return [
    { x: head.x - cos * radius * 1.5, y: head.y - sin * radius * 1.5 },
    ...[-half, half].map((side) => ({ x: from.x - sin * side, y: from.y + cos * side })),
  ]
}

function drawTail(sheet: Sheet, corners: Point[], colour: string): void {
  sheet.sketch(boundsOfPoints(corners, 2), `tail ${colour} ${JSON.stringify(corners)}`, (pen) => {
    pen.beginPath()
    for (const { x, y } of corners) pen.lineTo(x, y)
    pen.closePath()
    fillAndStroke(pen, colour, '#ffffff', 1.5)
  })
}

/** Draws the rings that spread from the feet of a person who waits. */
function drawRings(sheet: Sheet, { feet, radius }: ProjectedPerson, seconds: number): void {
  const ages = [0, 0.5].map((start) => (seconds * 0.7 + start) % 1)
  const rings = ages.map((age) => ({ age, reach: radius * (1.4 + age * 2) }))
  const [widest, lineWidth] = [Math.max(...rings.map(({ reach }) => reach)), Math.max(2, radius / 6)]
  const corners = [-widest, widest].map((reach) => ({ x: feet.x + reach, y: feet.y + reach / 2 }))
  sheet.sketch(boundsOfPoints(corners, lineWidth), `rings ${seconds}`, (pen) => {
    for (const { age, reach } of rings) {
      pen.beginPath()
      // Open at the back, where it would cross the legs.
      const gap = Math.asin((radius * 0.85) / reach)
      pen.ellipse(feet.x, feet.y, reach, reach / 2, 0, gap - Math.PI / 2, 1.5 * Math.PI - gap)
      Object.assign(pen, { strokeStyle: PAINT.alarm, lineWidth, globalAlpha: 1 - age })
      pen.stroke()
    }
  })
}

export const PARTS = ['trunk', 'bubble', 'tag', 'tail', 'sign'] as const
type Part = (typeof PARTS)[number]

export interface Area extends Bounds {
  /** Where areas overlap, the highest is the one that the user sees. */
  layer: number
  /** Its outline, if it does not fill its bounds. */
  corners?: Point[]
}

/** Where a person can be pointed at. The body is a generous box, which lies under everybody's parts. */
export interface Target {
  body: Bounds
  parts: Partial<Record<Part, Area>>
}

/** Below this scale a tag has no room for the title, and below the next, tags would hide the people. */
const TITLES_FROM = 40
const TAGS_FROM = 20

/** Lists the best place first. Above somebody seen from behind, a tag would hide the screens. */
function placesFor(tag: Sprite, { head, feet, radius, isFromBehind }: ProjectedPerson, em: number): Point[] {
  const aside = tag.width / 2 + radius * 1.2
  const over = head.y - radius * 1.35
  const above = [0, radius * 0.9 - tag.width / 2].map((dx) => ({ x: head.x + dx, y: over }))
  above.push({ x: head.x, y: Math.min(over, head.y - em * 2.9) })
  const below = { x: feet.x, y: feet.y + tag.height + radius * 0.3 }
  const beside = [aside, -aside].map((dx) => ({ x: head.x + dx, y: head.y + radius + tag.height }))
  return isFromBehind ? [below, ...beside.toReversed(), ...above] : [...above, ...beside, below]
}

/** Above its owner, or beside them if that spares a colleague's face. */
function placeSign(
  room: Arrangement,
  sign: Sprite,
  owner: ProjectedPerson,
  faces: readonly Bounds[],
  em: number,
): Point {
  const { head, radius } = owner
  const above = { x: head.x, y: head.y - radius * 2 - em }
  const aside = sign.width / 2 + radius * 2 + em
  const beside = [-aside, aside].map((dx) => ({ x: head.x + dx, y: head.y + sign.height * 0.7 }))
  const best = [above, ...beside].filter((at) => !faces.some((face) => overlap(face, moved(sign, at))))
  return room.insist(sign, above, best)
}

/** The areas that a frame has drawn so far. Each lies above those before it, as its picture does. */
class Targets extends Map<string, Target> {
  private layers = 0

  add({ figure }: ProjectedPerson, part: Part, { left, top, width, height }: Bounds, corners?: Point[]): void {
    const target = this.get(figure.person.key)
    if (target) target.parts[part] = { left, top, width, height, corners, layer: ++this.layers }
  }
}

interface Drawing {
  sheet: Sheet
  room: Arrangement
  targets: Targets
}

export class Overlay {
  private readonly labels = new Labels()
  private places = new Map<Row, string | undefined>()

  /** Rows change far less often than frames come. */
  private namePlaces(rows: readonly Row[]): void {
    if (rows.length === this.places.size && rows.every((row) => this.places.has(row))) return
    const placeOf = placeNames(rows, ({ title }) => title?.slice(0, SURE_TO_FIT))
    this.places = new Map(rows.map((row) => [row, placeOf(row)]))
  }

  private drawBubbles({ sheet, room, targets }: Drawing, all: readonly ProjectedPerson[], seconds: number): void {
    for (const projected of all) {
      const { figure, head, radius, isFromBehind } = projected
      // The bubble is on the side where it does not hide the screen.
      const side = isFromBehind ? -1 : 1
      const bubble = this.labels.bubbleOf(figure, side, seconds)
      if (!bubble) continue
      const at = { x: head.x + side * radius * 1.2, y: head.y + radius * 0.35 }
      sheet.stamp(bubble, at.x, at.y)
      const inked = moved({ ...bubble, top: bubble.top * 0.8, height: bubble.height * 0.6 }, at)
      room.take(inked)
      targets.add(projected, 'bubble', inked)
    }
  }

  private drawTag({ sheet, room, targets }: Drawing, projected: ProjectedPerson, scale: number): void {
    for (const hasTitle of scale < TITLES_FROM ? [false] : [true, false]) {
      const tag = this.labels.tagOf(projected.figure, hasTitle)
      const at = room.place(tag, placesFor(tag, projected, this.labels.style.em))
      if (!at) continue
      sheet.stamp(tag, at.x, at.y)
      return targets.add(projected, 'tag', moved(tag, at))
    }
  }

  /** Places the signs so that they cover neither `reserved`, nor each other, nor the people who need the user. */
  private placeSigns(
    scene: Scene,
    all: readonly ProjectedPerson[],
    reserved: readonly Bounds[],
    isBrief: boolean,
  ): Signs {
    const room = new Arrangement(scene)
    const calls = all.flatMap((projected) => {
      const sign = this.labels.signOf(projected.figure, isBrief, this.places.get(projected.figure.person.row))
      return sign ? [{ projected, sign }] : []
    })
    for (const bounds of [...reserved, ...calls.map(({ projected }) => bodyOf(projected))]) room.take(bounds)
    const faces = all.filter(isStanding).map(faceOf)
    const placed = calls.map(({ projected, sign }) => {
      const at = placeSign(room, sign, projected, faces, this.labels.style.em)
      return { projected, sign, at }
    })
    return { room, placed }
  }

  /** `covered` is where the page has something on top of the room. */
  draw(sheet: Sheet, scene: Scene, lens: Lens, wording: Wording, covered: readonly Bounds[]): Map<string, Target> {
    const { ratio, isDark, seconds } = scene
    const { scale } = lens
    const em = Math.round(Math.max(9, Math.min(15, 6.5 + scale / 13)))
    const bubbleEm = Math.round(Math.min(18, 3.5 + scale / 8))
    this.labels.restyle({ em, bubbleEm, ratio, isDark }, wording)
    this.namePlaces(scene.figures.map(({ person }) => person.row))
    const all = scene.figures.map((figure) => projectPerson(figure, lens))
    const targets = new Targets(all.map((each) => [each.figure.person.key, { body: bodyOf(each), parts: {} }]))
    for (const each of all.toSorted((a, b) => a.feet.y - b.feet.y)) targets.add(each, 'trunk', trunkOf(each))

    const plume = { left: -0.2 * scale, top: -0.8 * scale, width: 0.4 * scale, height: scale }
    const smoking = scene.screens.filter(({ smoke }) => smoke.length > 0)
    const reserved = [...covered, ...smoking.map(({ top }) => moved(plume, lens.project(top)))]
    const whole = this.placeSigns(scene, all, reserved, false)
    const { room, placed } = whole.room.isOverfull ? this.placeSigns(scene, all, reserved, true) : whole
    const drawing = { sheet, room, targets }

    this.drawBubbles(drawing, all, seconds)
    const standing = all.filter(isStanding)
    for (const projected of standing) room.take(faceOf(projected))
    const signed = new Set(placed.map(({ projected }) => projected))
    // Walking people get their tags last, so that they do not push other tags about. In a crowd they get none.
    for (const projected of scale < TITLES_FROM ? standing : new Set([...standing, ...all]))
      if (!projected.figure.person.isHelper && !signed.has(projected) && scale >= TAGS_FROM)
        this.drawTag(drawing, projected, scale)
    for (const { projected, sign, at } of placed) {
      const { mood, row } = projected.figure.person
      const tail = tailOf(projected, sign, at)
      drawTail(sheet, tail, mood === 'error' ? PAINT.failure : PAINT.alarm)
      targets.add(projected, 'tail', boundsOfPoints(tail, 0), tail)
      if (mood !== 'error' && !isSilenced(row)) drawRings(sheet, projected, seconds)
    }
    for (const { projected, sign, at } of placed) {
      sheet.stamp(sign, at.x, at.y)
      targets.add(projected, 'sign', moved(sign, at))
    }
    return targets
  }
}
