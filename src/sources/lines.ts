// Whole lines out of a file, forwards or backwards, in memory bounded by the longest line allowed.
import { readSync } from 'node:fs'

export const LONGEST_LINE = 32 * 2 ** 20
/** The most of a live log that is gone through at once, since all else waits meanwhile. */
export const LONGEST_RUN = 256 * 2 ** 20
const CHUNK = 64 * 2 ** 10
const NEWLINE = 10

export function readBytes(fd: number, from: number, to: number): Buffer {
  const bytes = Buffer.allocUnsafe(to - from)
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, from))
}

export function* chunksOf(fd: number, from: number, to: number): Generator<Buffer> {
  for (let start = from; start < to; start += CHUNK) yield readBytes(fd, start, Math.min(to, start + CHUNK))
}

/** Lines are cut as bytes, so a character that spans two chunks stays whole. */
export class LineSplitter {
  #parts: Buffer[] = []
  #length = 0;

  /** Yields each line that this chunk completes, or `undefined` in place of one that is too long. */
  *push(chunk: Buffer): Generator<Buffer | undefined> {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
      if (this.#length === 0 && end - start <= LONGEST_LINE) {
        yield chunk.subarray(start, end)
        continue
      }
      this.#add(chunk.subarray(start, end))
      const line = this.#length > LONGEST_LINE ? undefined : Buffer.concat(this.#parts)
      this.#parts = []
      this.#length = 0
      yield line
    }
    if (start < chunk.length) this.#add(chunk.subarray(start))
  }

  #add(part: Buffer): void {
    this.#length += part.length
    if (this.#length > LONGEST_LINE) this.#parts = []
    else this.#parts.push(part)
  }
}

/** The bytes are good until the next read. */
export type Read = (from: number, to: number) => Buffer

/** Where the line that holds the byte before `to` begins, or `from` if that is nearer. It keeps none of the line. */
export function startOfLine(read: Read, from: number, to: number, step: number): number {
  for (; to > from; to -= step) {
    const start = Math.max(from, to - step)
    const newline = read(start, to).lastIndexOf(NEWLINE)
    if (newline >= 0) return start + newline + 1
  }
  return from
}

export interface PlacedLine {
  /** Missing if it is too long. */
  line?: Buffer
  from: number
  /** Where its newline is, or would be. */
  to: number
}

/** From the last line to the first. A line that begins before `floor` is cut there, and ends the list as too long. */
export function* linesBackwards(fd: number, size: number, floor: number): Generator<PlacedLine> {
  const spare = Buffer.allocUnsafe(CHUNK)
  const read: Read = (from, to) => spare.subarray(0, readSync(fd, spare, 0, to - from, from))
  for (let to = size; to >= floor;) {
    const start = Math.max(floor, to - CHUNK)
    let chunk = readBytes(fd, start, to)
    const hasStart = chunk.includes(NEWLINE)
    for (let newline = chunk.lastIndexOf(NEWLINE); newline >= 0; newline = chunk.lastIndexOf(NEWLINE)) {
      yield { line: chunk.subarray(newline + 1), from: start + newline + 1, to }
      chunk = chunk.subarray(0, newline)
      to = start + newline
    }
    if (hasStart) continue
    const from = startOfLine(read, floor, start, CHUNK)
    const isWhole = to - from <= LONGEST_LINE && (from > floor || from === 0)
    yield { line: isWhole ? readBytes(fd, from, to) : undefined, from, to }
    to = from - 1
  }
}
