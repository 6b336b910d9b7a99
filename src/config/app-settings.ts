// The settings that belong to no single agent.
import { LANGUAGE_TAGS, tagOf } from '../core/languages.ts'
import { isObject } from '../core/values.ts'
import { choiceSetting, listFromWords, privacySwitch, type Setting, switchSetting, textSetting } from './setting.ts'
import { ownPrices } from './prices.ts'
import type { Settings } from './settings.ts'

export const language = {
  ...choiceSetting('language', ['auto', ...LANGUAGE_TAGS], 'auto', 'The language of tray, notifications and page'),
  // People type the locale that they know, such as zh-CN or pt-BR.
  fromWords: (words: readonly string[]): string => tagOf(words.join(' ')) ?? words.join(' '),
}

export const DISPLAY = {
  time: switchSetting('display.time', true, 'Show how long a session has been in its state'),
  model: switchSetting('display.model', true, "Show a session's model"),
  contextPercent: switchSetting('display.context_percent', true, 'Show the share of its context that is used'),
  contextUsed: switchSetting('display.context_used', true, 'Show the tokens used'),
  contextTotal: switchSetting('display.context_total', true, 'Show the size of its context'),
  stopped: switchSetting('display.stopped', false, 'Show stopped sessions'),
}

export const NOTIFICATIONS = {
  enabled: privacySwitch('notifications.enabled', 'Send notifications'),
  approval: switchSetting('notifications.approval', true, 'Notify when a session needs approval'),
  question: switchSetting('notifications.question', true, 'Notify when a session needs an answer'),
  error: switchSetting('notifications.error', true, 'Notify when a turn fails'),
  finished: switchSetting('notifications.finished', true, 'Notify when a turn of over 30 s has finished'),
  autoApprove: switchSetting('notifications.auto_approve', true, 'Also notify for sessions in auto-approve mode'),
  headless: switchSetting('notifications.headless', false, 'Let headless runs call for errors and finished turns too'),
  limit: switchSetting('notifications.limit', true, "Notify when 90 % of a plan's limit is used"),
  sound: switchSetting('notifications.sound', true, "Play the system's sound for a wait"),
  details: {
    ...switchSetting('notifications.details', false, 'Also show the command, question, error or reply'),
    guardsPrivacy: true,
  },
}

export const LIGHT = {
  enabled: switchSetting('light.enabled', true, 'Show the traffic light on the desktop'),
  motion: switchSetting('light.motion', true, 'Let its lamps breathe and flash'),
}

export const readsConversations = privacySwitch(
  'history.read_conversations',
  "Let search, conversations and untitled rows read the agents' logs",
)

export const answersEnabled: Setting<boolean> = {
  ...switchSetting('answers.enabled', false, "Let you allow, deny and answer an agent's dialog from whosup"),
  guardsPrivacy: true,
}

export const NO_ADDRESS = 'off'
const NTFY_TOPIC = /\/[\w-]{1,64}\/?$/
const DAY_S = 86_400

function addressSetting(key: string, summary: string, example: string, path = /^/): Setting<string> {
  const isAddress = (url: URL | null): boolean =>
    url !== null && /^https?:$/.test(url.protocol) && path.test(url.pathname)
  const allowed = `${NO_ADDRESS}, or an address such as ${example}`
  return textSetting<string>(
    { key, summary, fallback: NO_ADDRESS, allowed, isSecret: true },
    (text) => text === NO_ADDRESS || isAddress(URL.parse(text)),
  )
}

const afterSeconds: Setting<number> = {
  key: 'phone.after_seconds',
  summary: 'How long a wait lasts before the phone is told',
  fallback: 60,
  allowed: `a whole number from 0 to ${DAY_S}`,
  accepts: (value): value is number =>
    typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= DAY_S,
  fromWords: (words) => (/^\d+$/.test(words.join(' ')) ? Number(words[0]) : words.join(' ')),
}

export const PHONE = {
  ntfy: addressSetting(
    'phone.ntfy',
    'The ntfy topic that is told of long waits',
    'https://ntfy.sh/<topic>',
    NTFY_TOPIC,
  ),
  webhook: addressSetting('phone.webhook', 'The address to which long waits are posted', 'https://example.com/hook'),
  afterSeconds,
  titles: { ...switchSetting('phone.titles', false, "Also send a session's title to the phone"), guardsPrivacy: true },
  details: {
    ...switchSetting('phone.details', false, 'Also send the command, question or error to the phone'),
    guardsPrivacy: true,
  },
}

export const RECORDS = {
  restore: privacySwitch('restore.enabled', 'Remember the open sessions, to restore them after a crash or reboot'),
  timeLost: privacySwitch('time_lost.enabled', 'Record when sessions work and wait, for the timeline'),
}

export const terminalProgram: Setting<string> = {
  key: 'terminal',
  summary: 'The terminal in which sessions are opened',
  fallback: 'auto',
  allowed: "auto, or a terminal's name or absolute path, without arguments",
  accepts: (value): value is string => typeof value === 'string' && /^([\w.+-]+|(\/|\w:\\)[^\0]+)$/.test(value),
  fromWords: (words) => words.join(' '),
}

export const browserTabReuse = switchSetting(
  'browser_tab_reuse',
  false,
  "On macOS, go to the browser tab that already shows an agent's page",
)

export interface RemoteHost {
  /** The ssh destination, or with a command any name. */
  name: string
  /** What runs whosup there, in place of `ssh <name> whosup`. */
  command?: readonly string[]
}

/** It cannot begin like a flag, and holds nothing that a shell would act on in a ProxyCommand. */
const DESTINATION = /^(ssh:\/\/)?(\w[\w.+-]*@)*[\w[][\w.:%[\]-]*$/
const LONGEST_DESTINATION = 120

export const isDestination = (value: unknown): boolean =>
  typeof value === 'string' && value.length <= LONGEST_DESTINATION && DESTINATION.test(value)

const isWord = (word: unknown): boolean => typeof word === 'string' && !word.includes('\0')
const isCommand = (value: unknown): boolean => Array.isArray(value) && Boolean(value[0]) && value.every(isWord)
const isEntry = (value: unknown): boolean =>
  isObject(value) ? isDestination(value.name) && isCommand(value.command) : isDestination(value)

export const remoteHosts: Setting<readonly (string | RemoteHost)[]> = {
  key: 'hosts',
  summary: 'Other machines whose sessions are shown too; see whosup hosts',
  fallback: [],
  allowed: 'a list, each an ssh destination or { "name": NAME, "command": [WORD, …] }',
  accepts: (value): value is (string | RemoteHost)[] => Array.isArray(value) && value.every(isEntry),
  fromWords: listFromWords,
}

/** Of two with one name, the last counts. */
export function hostsIn(settings: Settings): RemoteHost[] {
  const hosts = settings.get(remoteHosts).map((entry) => (typeof entry === 'string' ? { name: entry } : entry))
  return [...new Map(hosts.map((host) => [host.name, host])).values()]
}

export const APP_SETTINGS: readonly Setting[] = [
  terminalProgram,
  remoteHosts,
  browserTabReuse,
  language,
  ...[DISPLAY, NOTIFICATIONS, LIGHT].flatMap((group) => Object.values(group)),
  readsConversations,
  answersEnabled,
  ownPrices,
  ...[PHONE, RECORDS].flatMap((group) => Object.values<Setting>(group)),
]
