import { useCallback, useEffect, useState } from 'preact/hooks'
import { sessionKey } from '../../../core/snapshot.ts'
import type { Entry } from '../../../history/entry.ts'
import { fetchJson } from '../api.ts'
import { usePage } from '../page-context.ts'
import { MOST_PROMPTS } from '../protocol.ts'

/** Prompts are fetched once scrolling has paused for this long, so that rows that only pass by cost nothing. */
const SETTLE_MS = 120

/** Prompts are conversation text, so they are kept only in this tab's memory. */
const known = new Map<string, { prompt?: string; updatedAt: string }>()

/** A session that had no prompt may have one once it has changed. */
function isUnread(entry: Entry): boolean {
  if (entry.title || entry.missing) return false
  const read = known.get(sessionKey(entry))
  return !read?.prompt && read?.updatedAt !== entry.updatedAt
}

async function readPrompts(entries: readonly Entry[]): Promise<void> {
  const sessions = entries.map(({ agent, id }) => ({ agent, id }))
  // After a failure the rows say "Untitled", which is true.
  const prompts = await fetchJson<(string | null)[]>('prompts', { sessions }).catch(() => [])
  for (const [index, entry] of entries.entries())
    known.set(sessionKey(entry), { prompt: prompts[index] ?? undefined, updatedAt: entry.updatedAt })
}

interface Prompts {
  /** It is a new function each time that more of them have come. */
  promptOf: (entry: Entry) => string | undefined
  isReading: boolean
}

/** The first prompts of those entries that have no title. */
export function usePrompts(entries: readonly Entry[]): Prompts {
  const { readsConversations } = usePage().view
  const [loads, setLoads] = useState(0)
  if (!readsConversations) known.clear()
  const wanted = readsConversations ? entries.filter(isUnread).slice(0, MOST_PROMPTS) : []
  const asked = wanted.map(sessionKey).join()

  useEffect(() => {
    if (wanted.length === 0) return undefined
    const timer = setTimeout(() => void readPrompts(wanted).then(() => setLoads((count) => count + 1)), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [asked])

  const promptOf = useCallback(
    (entry: Entry) => known.get(sessionKey(entry))?.prompt,
    [loads, asked, readsConversations],
  )
  return { promptOf, isReading: wanted.length > 0 }
}
