import type {
  Launchers,
  LightEvents,
  LightWindow,
  Notifier,
  Opener,
  Program,
  TrayListener,
  TraySurface,
  TrayView,
  WindowManager,
} from './desktop.ts'
import type { ProcessTable } from './processes.ts'
import type { Environment } from './programs.ts'
import type { Host } from './terminals/host.ts'

export interface Folders {
  config: string
  data: string
}

/** The user's home folder and processes, and whosup's own environment. */
export interface UserContext {
  home: string
  variables: Environment
  table: ProcessTable
}

/** All that differs between operating systems. */
export interface System {
  /** Identifies the current desktop session. Returns nothing where there is no desktop. */
  desktopSession(): string | undefined
  /**
   * What a start by the desktop lacks of the variables that the user has in a terminal. Where the user's languages are
   * not set by variables, WHOSUP_SYSTEM_LOCALES lists them, with colons between.
   */
  loginVariables?(variables: Environment): Promise<Environment>
  /** Rejects where there can be no tray. */
  openTray(view: TrayView, listener: TrayListener): Promise<TraySurface>
  launchers(folders: Folders, program: Program): Promise<Launchers>
  /** What is left to the user on a desktop that does not run the login's launcher. */
  loginAdvice?(variables: Environment): string | undefined
  /** Takes a lock that ends with this process, however it ends. False if another has it. */
  lockForLife(path: string): Promise<boolean>
  /** Makes a file or folder private to this user, on a system that ignores file modes. */
  keepPrivate?(path: string): Promise<void>
  /**
   * Rewrites a command that the system would pass to a shell, so that it runs directly. Rejects if that is impossible.
   */
  withoutShell?(argv: readonly string[], variables: Environment): Promise<string[]>
  createProcessTable(): ProcessTable
  /** Nothing where there is no desktop. Rejects where there is one that cannot be reached just now. */
  openLight(variables: Environment, events: LightEvents): Promise<LightWindow | undefined>
  openNotifier(): Promise<Notifier>
  windows(variables: Environment): Promise<WindowManager>
  /** Terminals whose tabs can be selected on this system alone. */
  ownHosts?(): Promise<readonly Host[]>
  opener(variables: Environment): Promise<Opener>
  /** Lets go of the pages of code that have been used so far. Those that are needed come back by themselves. */
  releaseProgramPages?(): Promise<void>
  /** Which of these processes are connected to a Unix socket. */
  socketClients(path: string, pids: readonly number[], variables: Environment): Promise<number[]>
  /** Closes shared connections to the desktop, which would keep a command from ending. */
  closeDesktop(): Promise<void>
  /** The usual places for whosup's settings and data. */
  folders(home: string, variables: Environment): Folders
}

export async function loadSystem(): Promise<System> {
  if (process.platform === 'linux') return (await import('./linux/system.ts')).linux
  if (process.platform === 'darwin') return (await import('./macos/system.ts')).macos
  if (process.platform === 'win32') return (await import('./windows/system.ts')).windows
  throw new Error(`whosup runs on Linux, macOS and Windows, not on ${process.platform}`)
}
