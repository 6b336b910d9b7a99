// What the tray shows, as a function of the snapshot and the settings.
import { DISPLAY } from '../../config/app-settings.ts'
import type { Settings } from '../../config/settings.ts'
import { attention, isSilenced, topLevel } from '../../core/attention.ts'
import { windowKey } from '../../core/limits.ts'
import { type Mute, type MuteTarget, sessionTarget, SHORT_MUTE_MS } from '../../core/marks.ts'
import { type Folded, placeNames, projectNames } from '../../core/projects.ts'
import { foldRows } from '../../core/row-order.ts'
import { atHost, type Row, sessionKey, type Snapshot } from '../../core/snapshot.ts'
import { withoutControls } from '../../core/text.ts'
import { needsUser } from '../../core/vocabulary.ts'
import type { Action, IconName, MenuItem, TrayView } from '../../os/desktop.ts'
import { abridged, failureLabel, gistOf, notUnderstoodLabel } from '../gist.ts'
import { duration, percentText, stateCounts, tokens } from '../i18n/format.ts'
import type { Language } from '../i18n/translate.ts'
import { accountName, limitTimes, usageText, usedText, windowName } from '../i18n/usage.ts'
import type { Control, Group } from './controls.ts'
import type { UpdateProgress } from './update-progress.ts'

export interface MenuOptions {
  settings: Settings
  language: Language
  now: number
  nameOf(agent: string): string
  groups: readonly Group[]
  mutes: readonly Mute[]
  isServing: boolean
  hasHooks: boolean
  version: string
  update?: UpdateProgress
  /** Why the user's last command failed. */
  notice?: string
}

const LONGEST_TITLE = 24
const LONGEST_NAME = 32
const LONGEST_NOTICE = 140
const LONGEST_GIST = 80
const ROWS_PER_PROCESS = 8
const TWO_UNITS = /[\ud800-\udbff]/
const ICONS_BY_RANK: readonly IconName[] = ['approval', 'question', 'error', 'done', 'working', 'ready', 'stopped']

function shortened(text: string, longest: number): string {
  if (text.length <= longest) return text
  // Splitting by characters is slow, and matters only where one takes two units.
  const kept = TWO_UNITS.test(text) ? Array.from(text).slice(0, longest).join('') : text.slice(0, longest)
  return kept === text ? text : `${kept.trimEnd()}…`
}

const isUnseen = (row: Row): boolean => attention(row) === 'finished' && !row.parentId
const iconOf = (row: Row): IconName => (isUnseen(row) ? 'done' : row.state)

function contextText({ context }: Row, { settings, language }: MenuOptions): string | undefined {
  if (!context) return undefined
  const { used, limit } = context
  const percent =
    limit && settings.get(DISPLAY.contextPercent) ? percentText(Math.round((100 * used) / limit), language) : ''
  const amounts = [
    settings.get(DISPLAY.contextUsed) && tokens(used, language),
    limit && settings.get(DISPLAY.contextTotal) && tokens(limit, language),
  ]
  const amount = amounts.filter(Boolean).join('/')
  return percent && amount ? `${percent} (${amount})` : percent || amount
}

const titleOf = ({ title }: Row): string | undefined => title && shortened(title, LONGEST_TITLE)

/** Names a session, or a project's headless runs. */
type NameOf = (line: Folded<Row>) => string

/** No two of `sessions` read the same, and each reads the same all through the menu. */
function namesOf(sessions: readonly Row[], options: MenuOptions): NameOf {
  const { t } = options.language
  const short = (name?: string): string | undefined => name && shortened(name, LONGEST_NAME)
  const placeOf = placeNames(sessions, (row) => [row.agent, titleOf(row)], short)
  const projectOf = projectNames(sessions)
  const nameOf: NameOf = ({ first, runs }) => {
    const place = runs ? short(projectOf(first)) : placeOf(first)
    const who = runs ? t('runs', { count: runs.length }) : options.nameOf(first.agent)
    return [atHost(place ? `${who} (${place})` : who, first.host), !runs && titleOf(first)].filter(Boolean).join(' · ')
  }
  const names = new Map<Row, string>()
  return (line) => (line.runs ? nameOf(line) : names.getOrInsertComputed(line.first, () => nameOf(line)))
}

function labelOf(row: Row, who: string, options: MenuOptions): string {
  const { settings, language, now } = options
  const { t } = language
  // A local model may be named by its path.
  const model = row.model?.split(/[\\/]/).at(-1)
  const how = [
    t(isUnseen(row) ? 'tray.unseen' : `state.${row.state}`) + (row.guessed ? ` (${t('guess')})` : ''),
    failureLabel(row, language, now),
    notUnderstoodLabel(row, language),
    ...(['muted', 'acknowledged', 'headless', 'suspended'] as const).map((mark) => row[mark] && t(mark)),
    settings.get(DISPLAY.time) && duration(now - Date.parse(row.since), language),
    settings.get(DISPLAY.model) && model && shortened(model, LONGEST_NAME),
    contextText(row, options),
  ]
  return `${row.parentId ? '└ ' : ''}${who} — ${how.filter(Boolean).join(' · ')}`
}

const processOf = ({ host, agent, app, pid, id }: Row): string => JSON.stringify([host, agent, app ?? pid ?? [id]])

/** `sessions` are in order, each sub-agent after its parent. */
function sessionItems(sessions: readonly Row[], nameOf: NameOf, options: MenuOptions): MenuItem[] {
  const families: [Row, ...Row[]][] = []
  const lines = foldRows(sessions)
  const runsAt = new Map(lines.map(({ first, runs }) => [first, runs]))
  for (const { first: row } of lines) {
    if (row.parentId) families.at(-1)?.push(row)
    else families.push([row])
  }
  const { t } = options.language
  const itemOf = (row: Row): MenuItem => ({
    key: `row ${sessionKey(row)}`,
    label: labelOf(row, nameOf({ first: row }), options),
    icon: iconOf(row),
    action: row.state === 'stopped' ? undefined : { do: 'jump', agent: row.agent, id: row.id },
  })
  function withGist(row: Row): MenuItem[] {
    const item = itemOf(row)
    const gist = !row.parentId && (needsUser(row.state) || isUnseen(row)) && gistOf(row)
    if (!gist) return [item]
    return [item, { key: `gist ${sessionKey(row)}`, label: `↳ ${abridged(gist, LONGEST_GIST)}`, action: item.action }]
  }
  const runsItem = (first: Row, runs: Row[]): MenuItem => ({
    key: `runs ${JSON.stringify([first.host, first.repository ?? first.cwd ?? first.project])}`,
    label: `${nameOf({ first, runs })} — ${stateCounts(runs, options.language).join(' · ')}`,
    icon: iconOf(first),
    children: runs.map(itemOf),
  })
  const itemsAt = new Map<Row, MenuItem[]>()
  for (const [owner, hosted] of Map.groupBy(families, ([parent]) => processOf(parent))) {
    const kept = hosted.filter(([parent], index) => index < ROWS_PER_PROCESS || needsUser(parent.state))
    for (const family of kept) {
      const [parent] = family
      const runs = runsAt.get(parent)
      const items = runs ? [runsItem(parent, runs)] : family.flatMap(withGist)
      const count = family === kept.at(-1) ? hosted.length - kept.length : 0
      if (count > 0) items.push({ key: `more ${owner}`, label: t('tray.more', { count }) })
      itemsAt.set(parent, items)
    }
  }
  return families.flatMap(([parent]) => itemsAt.get(parent) ?? [])
}

/** A click closes the About submenu, so these items are also shown at the top level. */
function updateItems(progress: UpdateProgress | undefined, language: Language, key: string): MenuItem[] {
  const { t } = language
  if (!progress) return []
  if (progress.is !== 'available') return [{ key, label: t(`tray.update.${progress.is}`, { ...progress }) }]
  const { version, command } = progress
  if (command) return [{ key, label: t('tray.update.byCommand', { version, command }) }]
  return [{ key: `${key} start`, label: t('tray.update', { version }), action: { do: 'update' } }]
}

/** The About submenu, from which the user looks for an update and starts it. */
export function aboutItem(version: string, progress: UpdateProgress | undefined, language: Language): MenuItem {
  const { t } = language
  const lines = [`whosup ${version}`, t('tray.purpose'), t('tray.licence')]
  const isBusy = progress?.is === 'checking' || progress?.is === 'downloading'
  const children: MenuItem[] = [
    ...lines.map((label, line) => ({ key: `about ${line}`, label })),
    { key: 'above updates' },
    { key: 'checkUpdate', label: t('tray.checkUpdate'), action: isBusy ? undefined : { do: 'checkUpdate' } },
    ...updateItems(progress, language, 'about update'),
  ]
  return { key: 'about', label: t('tray.about'), children }
}

function controlItem(control: Control): MenuItem {
  const { key, problem } = control
  const label = problem ? shortened(withoutControls(`${control.label}: ${problem}`), LONGEST_NOTICE) : control.label
  const item = { key: `setting ${key}`, label }
  if (control.kind === 'action') return { ...item, action: { do: 'change', key } }
  if (control.kind === 'switch') {
    const isOn = control.value
    return { ...item, mark: { kind: 'check', isOn }, action: { do: 'change', key, value: !isOn } }
  }
  const children = control.choices.map((choice): MenuItem => ({
    key: `${item.key} ${choice.value}`,
    label: choice.label,
    mark: { kind: 'radio', isOn: choice.value === control.value },
    action: { do: 'change', key, value: choice.value },
  }))
  return { ...item, children }
}

/** The general settings stand in the menu itself, which saves a level. */
function settingsItems(groups: readonly Group[]): MenuItem[] {
  return groups.flatMap(({ id, label, controls }) => {
    const children = controls.map(controlItem)
    return id === 'general' ? [{ key: `group ${id}` }, ...children] : { key: `group ${id}`, label, children }
  })
}

function tooltipOf(parents: readonly Row[], { health }: Snapshot, { language }: MenuOptions): string {
  const { t } = language
  const counts = [
    ['unseen', parents.filter(isUnseen).length],
    ['silenced', parents.filter(isSilenced).length],
  ] as const
  const parts = [
    ...stateCounts(
      parents.filter((row) => !isSilenced(row)),
      language,
    ),
    ...counts.filter(([, count]) => count > 0).map(([name, count]) => t(`count.${name}`, { count })),
  ]
  // Where sessions may be missing, the tooltip must not say that there are none.
  for (const { problem, count } of health)
    if (problem === 'unreadable-files') parts.push(t(`problem.${problem}`, { count }))
  return parts.join(' · ') || t('tray.none')
}

function muteItems(parents: readonly Row[], nameOf: NameOf, options: MenuOptions): MenuItem[] {
  const { language, mutes, now } = options
  const { t } = language
  const running = parents.filter(({ state }) => state !== 'stopped')
  const byKey = new Map(running.map((row) => [sessionKey(row), row]))
  function labelFor(target: MuteTarget): string | undefined {
    if (target.project)
      return t('mute.project', { project: shortened(withoutControls(target.project), LONGEST_NOTICE) })
    if (!target.session) return t('mute.all')
    const first = byKey.get(sessionKey(target.session))
    return first && nameOf({ first })
  }
  const projects = [...new Set(running.map(projectNames(running)))].flatMap((project) => (project ? { project } : []))
  const targets = [{}, ...projects, ...running.filter(({ muted, headless }) => !muted && !headless).map(sessionTarget)]
  const named = targets.map((target) => ({ target, key: JSON.stringify(target), label: labelFor(target) }))
  const spans = (['hour', 'always'] as const).map((span) => ({
    key: `mute ${span}`,
    label: t(`mute.${span}`),
    children: named.map(({ target, key, label }): MenuItem => ({
      key: `mute ${span} ${key}`,
      label,
      action: { do: 'mute', target, forMs: span === 'hour' ? SHORT_MUTE_MS : undefined },
    })),
  }))
  const standing = mutes.flatMap(({ session, project, until, isException }): MenuItem | [] => {
    const target = { session, project }
    const name = labelFor(target)
    if (!name || isException) return []
    const label = until ? `${name} — ${t('tray.mute.left', { time: duration(until - now, language) })}` : name
    return { key: `unmute ${JSON.stringify(target)}`, label, action: { do: 'unmute', target } }
  })
  const unmute = standing.length > 0 ? [{ key: 'unmute', label: t('unmute'), children: standing }] : []
  return [{ key: 'mute', label: t('mute'), children: spans }, ...unmute]
}

function usageItems({ today, limits = [] }: Snapshot, options: MenuOptions): MenuItem[] {
  const { language, now } = options
  const lines = limits.map((limit) => {
    const name = `${accountName(limit, limits, options.nameOf(limit.agent))} · ${windowName(limit, language)}`
    const label = `${name} — ${[usedText(limit, language), ...limitTimes(limit, now, language)].join(' · ')}`
    return { key: `limit ${windowKey(limit)}`, label }
  })
  if (today) lines.unshift({ key: 'today', label: language.t('spent.today', { usage: usageText(today, language) }) })
  return lines.length > 0
    ? [{ key: 'above usage' }, ...lines.map((line): MenuItem => ({ ...line, action: { do: 'usage' } }))]
    : []
}

function commandItems(parents: readonly Row[], nameOf: NameOf, options: MenuOptions): MenuItem[] {
  const { t } = options.language
  const command = (
    name: Exclude<Action['do'], 'jump' | 'change' | 'mute' | 'unmute' | 'usage'>,
    isPossible = true,
  ): MenuItem => ({
    key: name,
    label: t(`tray.${name}`),
    action: isPossible ? { do: name } : undefined,
  })
  return [
    { key: 'above commands' },
    command('acknowledge', parents.some(attention)),
    ...muteItems(parents, nameOf, options),
    command('open'),
    command(options.isServing ? 'stopServer' : 'startServer'),
    command('refresh'),
    { key: 'above settings' },
    { key: 'settings', label: t('tray.settings'), children: settingsItems(options.groups) },
    command('reinstall', options.hasHooks),
    aboutItem(options.version, options.update, options.language),
    command('quit'),
  ]
}

export function trayView(snapshot: Snapshot, options: MenuOptions): TrayView {
  const { settings, language, notice } = options
  const sessions = snapshot.sessions.filter(({ state }) => state !== 'stopped' || settings.get(DISPLAY.stopped))
  const parents = topLevel(sessions)
  const icons = new Set(parents.map((row) => (isSilenced(row) ? 'ready' : iconOf(row))))
  const nameOf = namesOf(sessions, options)
  const rows = sessionItems(sessions, nameOf, options)
  const { t } = language
  const problems = snapshot.health.map(({ agent, host, problem, count }) => ({
    key: `health ${atHost(agent, host)} ${problem}`,
    label: `${atHost(options.nameOf(agent), host)}: ${t(`problem.${problem}`, { count })}`,
  }))
  return {
    icon: ICONS_BY_RANK.find((icon) => icons.has(icon)) ?? 'none',
    tooltip: tooltipOf(parents, snapshot, options),
    menu: [
      ...(rows.length > 0 ? rows : [{ key: 'none', label: t('tray.none') }]),
      ...problems,
      ...(notice ? [{ key: 'notice', label: shortened(withoutControls(notice), LONGEST_NOTICE) }] : []),
      ...updateItems(options.update, language, 'update'),
      ...usageItems(snapshot, options),
      ...commandItems(parents, nameOf, options),
    ],
  }
}
