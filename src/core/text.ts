/**
 * Control characters, line separators, and the marks that reorder the text around them. They are not named as `\p{Cc}`,
 * because Unicode's tables would then stay in the app's memory.
 */
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g
const LONGEST = 200
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()]

export const withoutControls = (text: string): string => text.replace(UNSAFE, ' ')

/** Rewrites, as escapes, the controls that JSON.stringify lets through. */
export const toSafeJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Text from a user or an agent as one short, printable line; nothing if that leaves nothing. */
export function oneLine(text: string | undefined): string | undefined {
  if (text === undefined) return undefined
  const line = withoutControls(text.trimStart().slice(0, 4 * LONGEST))
    .replace(/\s+/g, ' ')
    .trim()
  const cut = line.length > LONGEST ? `${line.slice(0, LONGEST - 1).replace(/[\ud800-\udfff]$/u, '')}…` : line
  // A slice would keep the whole of a long prompt in memory; a copy does not.
  return decoder.decode(encoder.encode(cut)) || undefined
}

/** As much of the start of a text as fits in `bytes`. It is a copy, as in `oneLine`. */
export function clip(text: string, bytes: number): string {
  const buffer = new Uint8Array(Math.min(bytes, 3 * text.length))
  const { written } = encoder.encodeInto(text, buffer)
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(buffer.subarray(0, written))
}

/** A copy of the last characters of a text. */
export const tail = (text: string, length: number): string =>
  clip(text.slice(-length).replace(/^[\ud800-\udfff]/u, ''), Infinity)

/** What shows as nothing, or as a plain space, and yet may change what a command does. */
const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu
const codeOf = (character: string): string =>
  `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`

/** A command or a diff with each hidden character written out, so that the user sees all that they would allow. */
export const revealed = (text: string): string => text.replace(HIDDEN, codeOf)

/** Prose needs joiners for emoji and some scripts, so only what could disturb a terminal or reorder text is written out. */
export const printable = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (character) => (/[\n\t]/.test(character) ? character : codeOf(character)))

/** A path that begins with a slash is from Linux or macOS, where a backslash is part of a name. It may be another machine's. */
const separatorIn = (path: string): RegExp => (path.startsWith('/') ? /\// : /[\\/]/)

export const namesInPath = (path: string): string[] => path.split(separatorIn(path)).filter(Boolean)

/** One spelling for every letter case, width and way of composing an accent. */
export const folded = (text: string): string => text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ')

/** Whether a path is this folder, or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  const separator = separatorIn(path)
  const bare = folder.replace(new RegExp(`${separator.source}+$`), '')
  return path.startsWith(bare) && (path === bare || separator.test(path.charAt(bare.length)))
}
