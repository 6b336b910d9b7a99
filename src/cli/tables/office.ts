import type { Command } from '../command.ts'
import { PAGE_COMMANDS } from './page.ts'

export const OFFICE_COMMANDS: Record<string, Command> = {
  office: {
    summary: 'Open the office, where every agent is a person; starts the background app if need be',
    load: () => import('../commands/office.ts'),
  },
  demo: {
    summary: 'Serve the page with invented agents and history',
    flags: {
      ...PAGE_COMMANDS.serve?.flags,
      agents: { type: 'string', value: 'N', summary: 'Invent this many agents; the default is 8' },
    },
    load: () => import('../commands/demo.ts'),
  },
  skill: {
    summary: 'Manage the myoffice skill for Claude Code and Codex',
    usage: '[install | uninstall | status] [agent]',
    words: [0, 2],
    load: () => import('../commands/skill.ts'),
  },
}
