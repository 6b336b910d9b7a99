import { join } from 'node:path'
import { windowSetting } from '../../config/setting.ts'
import type { Process, ProcessTable } from '../../os/processes.ts'
import { commandOf, runsProgram } from '../../toolkit/processes.ts'
import type { Agent } from '../agent.ts'

/** `other` is any other profile, such as `acp` or a user's own. */
export type Program = 'web' | 'headless' | 'desktop' | 'other'

const PACKAGE = /\/@deepseek-ai\/dsh\//
const NO_SESSION_FLAG = /^(-h|-V|--(help|version|dump-config|dump-default-config))$/
const DESKTOP_PROFILE = /^(.+)[\\/]profiles[\\/]desktop[\\/]?$/

/** The app's other processes draw its window. The flag tells the host from an editor that has its script open. */
const isDesktopHost = ({ argv }: Process): boolean =>
  argv.includes('--expose-internals') && argv.some((word) => /[\\/]dsh-desktop-host[\\/]/.test(word))

function profileOf(args: readonly string[]): string | undefined {
  if (args[0] === 'web') return 'web'
  if (args[0] === 'plugin') return undefined
  const index = args.findIndex((word) => /^--profile(=|$)/.test(word))
  return index < 0 ? undefined : (args[index]?.split('=')[1] ?? args[index + 1])
}

export function programOf(process: Process): Program | undefined {
  if (isDesktopHost(process)) return 'desktop'
  if (!runsProgram(process, /^dsh$/, PACKAGE)) return undefined
  const args = commandOf(process).slice(1)
  // Without a profile it runs no agent, or is the distributed shell of the same name.
  const profile = profileOf(args)
  if (!profile || args.some((word) => NO_SESSION_FLAG.test(word))) return undefined
  return profile === 'web' || profile === 'headless' ? profile : 'other'
}

/** The host is given `<DSH_HOME>/profiles/desktop` as an argument, and runs in it. */
function desktopHome(process: Process, table: ProcessTable): string | undefined {
  if (!isDesktopHost(process)) return undefined
  const profile = process.argv.find((word) => DESKTOP_PROFILE.test(word)) ?? table.cwd(process.pid)
  return DESKTOP_PROFILE.exec(profile ?? '')?.[1]
}

export const readyWindow = windowSetting('deepseek_desktop_window', 'DeepSeek Harness')

export const deepseek: Agent = {
  id: 'deepseek',
  name: 'DeepSeek Harness',
  colour: '#5b6cf0',
  testedVersion: '0.1.0-rc.8',
  variables: ['DSH_HOME'],
  commandVariable: 'DSH_SESSION_ID',
  root: (home, { DSH_HOME }) => (DSH_HOME?.trim() ? DSH_HOME : join(home, '.dsh')),
  rootOf: desktopHome,
  matches: (process) => programOf(process) !== undefined,
  settings: [readyWindow],
  traces: [],
  load: () => import('./adapter.ts'),
  installer: () => import('./install.ts'),
  history: () => import('./history.ts'),
  link: () => import('./link.ts'),
}
