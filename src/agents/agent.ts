// All that the rest of whosup knows of an agent.
import type { Setting } from '../config/setting.ts'
import type { Row } from '../core/snapshot.ts'
import type { Json, Variables } from '../core/values.ts'
import type { TerminalCommand } from '../os/desktop.ts'
import type { Process, ProcessTable } from '../os/processes.ts'
import type { HeldDialog } from '../toolkit/dialogs.ts'
import type { History, Places } from '../toolkit/history/history.ts'
import type { Installer } from '../toolkit/hooks/installer.ts'
import type { Report } from '../toolkit/hooks/report.ts'
import type { Adapter } from '../toolkit/scan.ts'

/** The part that is always loaded, so keep it small. */
export interface Agent {
  readonly id: string
  readonly name: string
  /** As #rrggbb: a mid tone that holds on light and dark, and is less strong than the states' red, yellow and green. */
  readonly colour?: string
  /** The newest version that whosup was run against, if any. */
  readonly testedVersion?: string
  /** The environment variables that `root` reads. */
  readonly variables: readonly string[]
  /** The folder of its data, for a process with these variables. A relative one is taken from that process's folder. */
  root?(home: string, variables: Variables): string
  /** The folders of other products that write the same format. They are read if they exist. */
  otherRoots?(home: string): string[]
  /** For a process that is told its folder in another way than by variables. Where it answers, `root` is not asked. */
  rootOf?(process: Process, table: ProcessTable): string | undefined
  /** Whether a process may be this agent's, by its program and arguments. The adapter sorts out the rest. */
  matches(process: Process): boolean
  /** The variable that names the session to its commands, where those are not children of the session's process. */
  readonly sessionVariable?: string
  /** Another variable that only its commands have. */
  readonly commandVariable?: string
  /** How its dialogs can be answered from outside, if they can. */
  readonly answersBy?: 'hook' | 'plugin' | 'socket'
  /** For answers through a hook. `holdDialog` gives nothing if a waiting hook would delay the agent's own dialog. */
  dialog?(): Promise<{ holdDialog(payload: Json, owner: Process): HeldDialog | undefined }>
  /** Its own settings. Every agent also has `<id>.roots`. */
  readonly settings?: readonly Setting[]
  /**
   * The folders of a root in which a session shows that has no process here. An agent that names them, even as none,
   * is not loaded until it has a process, a report, or an entry there that is not hidden.
   */
  readonly traces?: readonly string[]
  /** Called only once the agent has a root on disk or a process. */
  load?(): Promise<Adapter>
  /** For an editor that runs the agent's hooks, and that the adapter does not look at. */
  isEditor?(process: Process): boolean
  /** For an agent that also runs the hooks of others: how to know its payload, or a variable that it sets. */
  signsPayload?(payload: Json): boolean
  readonly hookVariable?: string
  /** For an agent whose hooks unknown programs run too: whether a payload shows that it is its own. */
  ownsPayload?(payload: Json): boolean
  hooks?(): Promise<HookDialect>
  installer?(): Promise<Installer>
  /** The folder in which it looks for the user's own skills, and what the user types before the name of one. */
  readonly skills?: { folder(root: string, home: string): string; prefix: string }
  history?(): Promise<History>
  /** For an agent whose past sessions are not in just its usual roots. */
  historyRoots?(usual: string[], places: Places): string[]
  /** For sessions that are reached in another way than by their terminal or window. */
  link?(): Promise<Linker>
}

/** What an agent's hook events mean. `event` is what the command line adds to the payload, and `owner` the agent's process. */
interface HookDialect {
  toReport(payload: Json, event?: string, owner?: Process): Report | undefined
  /** What the hook must print, if not nothing. */
  noDecision?(payload: Json, event?: string): string
}

export const runsHooksOf = (agent: Agent, process: Process): boolean =>
  agent.matches(process) || agent.isEditor?.(process) === true

/** An agent's own way back to a session that is not simply in a terminal. */
export type SessionLink =
  /** An address that shows the very conversation, or only the app or page that lists it. */
  | { url: string; shows: 'session' | 'app'; isInEditor?: boolean }
  /** The session has no window, but this command shows it in a terminal. */
  | { attach: TerminalCommand }

export interface Linker {
  linkTo(row: Row, process: Process, machine: { home: string; table: ProcessTable }): SessionLink | undefined
}
