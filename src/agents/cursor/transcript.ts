import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { oneLine } from '../../session/text.ts'
import { readBytes } from '../../sources/lines.ts'
import type { Load } from '../../sources/tracked-path.ts'
import { object, objects, parseObject, text } from '../../sources/values.ts'

const HEAD_BYTES = 256 * 2 ** 10

export const slugOf = (path: string): string => path.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '')

export const withoutWrapping = (said: string): string => /<user_query>(.*?)<\/user_query>/s.exec(said)?.[1] ?? said

/** Newest format first. */
export function transcriptPaths(root: string, cwd: string, id: string): string[] {
  const slug = slugOf(cwd)
  const documented = cwd.replace(/[/.]/g, '-').replace(/^-/, '')
  return [...new Set([documented, slug])].flatMap((name) => {
    const folder = join(root, 'projects', name, 'agent-transcripts')
    return [join(folder, id, `${id}.jsonl`), join(folder, `${id}.txt`)]
  })
}

function firstUserText(head: string): string | undefined {
  const record = head
    .split('\n')
    .values()
    .map(parseObject)
    .find((each) => each?.role === 'user')
  return objects(object(record?.message).content)
    .map((block) => text(block.text))
    .join('\n')
}

function firstPromptIn(path: string): string | undefined {
  const fd = openSync(path, 'r')
  try {
    const head = new TextDecoder().decode(readBytes(fd, 0, HEAD_BYTES))
    const said = path.endsWith('.txt') ? /^user:(.*?)(?:^assistant:|$(?![^]))/ms.exec(head)?.[1] : firstUserText(head)
    return oneLine(withoutWrapping(said ?? ''))
  } finally {
    closeSync(fd)
  }
}

/** A file that only grows is not read again. One that is being rewritten is empty for a moment, so the last prompt stands. */
export function followFirstPrompt(path: string): Load<string | undefined> {
  let prompt: string | undefined
  let foundIn: { ino: number; size: number } | undefined
  return ({ ino, size }) => {
    const hasGrown = foundIn?.ino === ino && size > foundIn.size
    const found = hasGrown ? prompt : firstPromptIn(path)
    foundIn = found ? { ino, size } : undefined
    prompt = found ?? prompt
    return prompt
  }
}
