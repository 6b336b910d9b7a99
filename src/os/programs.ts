// Runs other programs, always by argv and never through a shell.
import { spawn } from 'node:child_process'
import { delimiter } from 'node:path'

export type Environment = Readonly<Record<string, string | undefined>>

const PATIENCE_MS = 2000
/** A program that cannot reach the desktop gives up well within this time. */
const START_MS = 500
/** What our launcher sets for Bun would also change the agents that run on Bun. */
const OUR_RUNTIME = /^BUN_(JSC_|(ENABLE_CRASH_REPORTING|GC_TIMER_INTERVAL|RUNTIME_TRANSPILER_CACHE_PATH)$)/

export const forChild = (variables: Environment): Environment =>
  Object.fromEntries(
    Object.entries(variables).filter(([name, value]) => value !== undefined && !OUR_RUNTIME.test(name)),
  )

/** Looks on each PATH in turn: a program that the desktop has started has a short one. */
export function findProgram(name: string, ...environments: (Environment | undefined)[]): string | undefined {
  const PATH = environments.flatMap((variables) => variables?.PATH ?? []).join(delimiter)
  return Bun.which(name, PATH ? { PATH } : {}) ?? undefined
}

/** What a program prints. Never rejects: the answer is nothing if it is missing, fails or hangs. */
export async function outputOf(
  argv: readonly string[],
  variables: Environment,
  patienceMs = PATIENCE_MS,
): Promise<string | undefined> {
  try {
    const child = Bun.spawn([...argv], {
      env: forChild(variables),
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: patienceMs,
      killSignal: 'SIGKILL',
      windowsHide: true,
    })
    // A client may hand its output over to a server, and one that hangs keeps the pipe open.
    return (await child.exited) === 0 ? await child.stdout.text() : undefined
  } catch {
    return undefined
  }
}

export async function jsonOf(argv: readonly string[], variables: Environment): Promise<unknown> {
  try {
    return JSON.parse((await outputOf(argv, variables)) ?? '')
  } catch {
    return undefined
  }
}

/** Starts a program that may outlive us. False if it fails at once. */
export function launch(
  [program = '', ...args]: readonly string[],
  variables: Environment,
  cwd?: string,
): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env: forChild(variables), detached: true, stdio: 'ignore' })
    const timer = setTimeout(resolve, START_MS, true)
    const end = (code: unknown): void => {
      clearTimeout(timer)
      resolve(code === 0)
    }
    child.on('error', end).on('exit', end).unref()
  })
}
