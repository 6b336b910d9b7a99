// Checks what whosup says that a session asks, said or failed on, and that those texts stay private.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A pattern must match, and an object's fields must each fit. Anything else must be equal. */
function fits(value, wanted) {
  if (wanted instanceof RegExp) return wanted.test(value ?? '')
  if (typeof wanted !== 'object') return value === wanted
  const isAsLong = !Array.isArray(wanted) || value?.length === wanted.length
  return isAsLong && Object.entries(wanted).every(([key, each]) => fits(value?.[key], each))
}

/** The start of each text's first line, which JSON stores as it is unless it has a quote. */
const textsOf = ({ asks, reason, reply }) =>
  [asks?.text, reason?.text, reply].flatMap((text) => /[^\n"\\]{12,40}/.exec(text ?? '')?.[0] ?? [])

/** `shown` has the rows of each snapshot so far. */
export function checkTexts(runWhosup, shown) {
  const seenTexts = () => new Set(shown.flatMap(({ rows }) => rows.flatMap(textsOf)))
  const faults = []
  const triedPrivately = new Set()
  return {
    expect(wanted) {
      const { rows } = shown.at(-1)
      const [field] = Object.keys(wanted)
      if (!rows.some((row) => fits(row, wanted)))
        faults.push(`${field} was ${JSON.stringify(rows.map((row) => row[field]))}`)
      if (triedPrivately.has(field)) return
      triedPrivately.add(field)
      const output = runWhosup('status', '--json', '--private')
      for (const text of seenTexts()) if (output.includes(text)) faults.push(`--private shows "${text}"`)
    },
    /** Also searches whosup's own folders, once it has indexed the session. */
    faults(folders) {
      if (triedPrivately.size > 0) runWhosup('scan')
      const entries = folders
        .filter(existsSync)
        .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      // A request to start a sub-agent shows its title, and titles are stored.
      const titles = new Set(shown.flatMap(({ subagents = [] }) => subagents.map((row) => row.title)))
      const unstored = seenTexts().difference(titles)
      for (const entry of entries.filter((each) => each.isFile())) {
        const bytes = readFileSync(join(entry.parentPath, entry.name))
        for (const text of unstored) if (bytes.includes(text)) faults.push(`${entry.name} holds "${text}"`)
      }
      return faults
    },
  }
}
