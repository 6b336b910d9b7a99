// Starting whosup from whosup, with no Node in between: as Bun with a source file, or as the single-file executable.
import { join } from 'node:path'
import { isolation, NO_GC_THREADS, runtimeVariables } from '../../../bin/runtime.cjs'

/** The programs that whosup starts besides its commands, by their paths in src/. */
export type Script =
  | 'app/self-test/probe-child.ts'
  | `app/server/${'bundle' | 'history'}-child.ts`
  | 'history/child-entry.ts'
  | 'hooks/entry.ts'
  | `os/windows/programs/${'new-console' | 'open-link' | 'run-plan' | 'start-app'}.ts`
  | 'ui/alerts/post-child.ts'

export const IS_EXECUTABLE = Bun.isStandaloneExecutable
/** This flag, followed by a script's name, makes the executable run that script instead of a command. */
export const SCRIPT_FLAG = '--script'
/** Homebrew deletes a version's folder after an upgrade, and keeps a link to the current one. */
export const lastingPath = (path: string): string => path.replace(/\/Cellar\/whosup\/[^/]+\//, '/opt/whosup/')

export const variablesFor = (args?: readonly string[]): Record<string, string> => ({
  ...runtimeVariables(process.platform, args),
  ...(IS_EXECUTABLE && NO_GC_THREADS),
})
export const RUNTIME_VARIABLES = variablesFor()

export const PACKAGE_FOLDER = join(import.meta.dir, '../../..')
export const RUNTIME: readonly [string, ...string[]] = IS_EXECUTABLE
  ? [lastingPath(process.execPath)]
  : [process.execPath, ...isolation(join(PACKAGE_FOLDER, 'bin/bunfig.toml'))]

/** Defined in the app's bundle only. */
declare const WHOSUP_SOURCE_PROGRAM: readonly string[] | undefined
const sourceProgram = typeof WHOSUP_SOURCE_PROGRAM === 'undefined' ? undefined : WHOSUP_SOURCE_PROGRAM

export const IS_BUNDLED = sourceProgram !== undefined
/** The variable in which the bundle is given the words and flags of its command. */
export const HANDED_OVER = 'WHOSUP_HANDED_OVER'
export const OWN_PROGRAM = IS_EXECUTABLE ? RUNTIME : (sourceProgram ?? [...RUNTIME, Bun.main])
/** What the user could type, where `whosup` is not on the PATH. */
export const TYPED_PROGRAM = IS_EXECUTABLE ? RUNTIME : ['node', join(PACKAGE_FOLDER, 'bin/whosup.cjs')]

export const ownScript = (script: Script): string[] => [
  ...RUNTIME,
  ...(IS_EXECUTABLE ? [SCRIPT_FLAG, script] : [join(PACKAGE_FOLDER, 'src', script)]),
]

interface Folders {
  home: string
  dataFolder: string
}

export const ownCommand = ({ home, dataFolder }: Folders, args: readonly string[]): string[] => [
  ...OWN_PROGRAM,
  ...args,
  `--home=${home}`,
  `--data-dir=${dataFolder}`,
]

export const ownVariables = (): Record<string, string | undefined> => ({ ...process.env, ...RUNTIME_VARIABLES })
