// Draws an icon at any size, so that a panel need not scale it.
import { ICONS } from './icon-shapes.ts'
import type { IconName } from './menu-item.ts'

const GRID = 16
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')
const ZLIB_HEADER = Buffer.from('789c', 'hex')

/** Rows of red, green, blue and alpha, not premultiplied. Later layers lie wholly inside the first. */
export function drawIcon(name: IconName, size: number): Buffer {
  const pixels = Buffer.alloc(size * size * 4)
  const unit = GRID / size
  ICONS[name].forEach(([colour, ...shapes], layer) => {
    const rgba = Buffer.of(colour >> 16, colour >> 8, colour, 255)
    for (let y = 0; y < size; y++) {
      for (let x = 0, run = 1; x < size; x += run) {
        let distance = Infinity
        for (const shape of shapes) distance = Math.min(distance, shape((x + 0.5) * unit, (y + 0.5) * unit) / unit)
        // No edge is nearer than that, so the pixels up to it are all alike.
        run = Math.max(1, Math.min(size - x, Math.floor(Math.abs(distance) + 0.5)))
        const [at, cover] = [4 * (y * size + x), 0.5 - distance]
        if (cover >= 1) pixels.fill(rgba, at, at + 4 * run)
        else if (cover > 0 && layer === 0) pixels.set(rgba.with(3, Math.round(cover * 255)), at)
        else if (cover > 0) {
          for (let channel = 0; channel < 3; channel++)
            pixels[at + channel] = Math.round((rgba[channel] ?? 0) * cover + (pixels[at + channel] ?? 0) * (1 - cover))
        }
      }
    }
  })
  return pixels
}

function chunk(type: string, data: Uint8Array): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)])
  bytes.writeUInt32BE(data.length)
  bytes.writeUInt32BE(Bun.hash.crc32(bytes.subarray(4, -4)), bytes.length - 4)
  return bytes
}

/** From rows of red, green, blue and alpha, not premultiplied. */
export function pngOf(pixels: Buffer, width: number): Buffer {
  const rowLength = width * 4
  const height = pixels.length / rowLength
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0])
  header.writeUInt32BE(width, 0)
  header.writeUInt32BE(height, 4)
  // Each row begins with its filter, which is none.
  const rows = Buffer.alloc(height * (rowLength + 1))
  for (let y = 0; y < height; y++) pixels.copy(rows, y * (rowLength + 1) + 1, y * rowLength, (y + 1) * rowLength)
  // Bun deflates without zlib's header and checksum, and node:zlib would stay in memory.
  const packed = Buffer.concat([ZLIB_HEADER, Bun.deflateSync(rows), Buffer.alloc(4)])
  packed.writeUInt32BE(Bun.hash.adler32(rows), packed.length - 4)
  return Buffer.concat([PNG_SIGNATURE, chunk('IHDR', header), chunk('IDAT', packed), chunk('IEND', Buffer.alloc(0))])
}

export const iconPng = (name: IconName, size: number): Buffer => pngOf(drawIcon(name, size), size)
