// Where the single-file executable begins. It does what bin/ does for the package.
import { type Script, SCRIPT_FLAG, variablesFor } from '../os/self/start.ts'

/** The page's bundler is left out, because the executable's page is already built. */
const SCRIPTS: Record<Exclude<Script, 'app/server/bundle-child.ts'>, () => Promise<unknown>> = {
  'ui/alerts/post-child.ts': () => import('../ui/alerts/post-child.ts'),
  'history/child-entry.ts': () => import('../history/child-entry.ts'),
  'hooks/entry.ts': () => import('../hooks/entry.ts'),
  'os/windows/programs/new-console.ts': () => import('../os/windows/programs/new-console.ts'),
  'os/windows/programs/open-link.ts': () => import('../os/windows/programs/open-link.ts'),
  'os/windows/programs/run-plan.ts': () => import('../os/windows/programs/run-plan.ts'),
  'os/windows/programs/start-app.ts': () => import('../os/windows/programs/start-app.ts'),
  'app/self-test/probe-child.ts': () => import('../app/self-test/probe-child.ts'),
  'app/server/history-child.ts': () => import('../app/server/history-child.ts'),
}

/**
 * Bun reads its variables only at start-up and they cannot be compiled in, so the executable restarts itself with them.
 */
async function startAgain(env: NodeJS.ProcessEnv): Promise<never> {
  const argv = [process.execPath, ...process.argv.slice(2)]
  if (process.platform !== 'win32') process.execve?.(process.execPath, argv, env)
  // The console also sends these signals to the child, so we ignore them and wait for it to exit.
  for (const signal of ['SIGINT', 'SIGBREAK']) process.on(signal, () => {})
  process.exit(await Bun.spawn(argv, { env, stdio: ['inherit', 'inherit', 'inherit'] }).exited)
}

const [flag, script = ''] = process.argv.slice(2)
if (flag === SCRIPT_FLAG && Object.hasOwn(SCRIPTS, script)) {
  process.argv.splice(2, 2)
  await SCRIPTS[script as keyof typeof SCRIPTS]()
} else {
  const wanted = variablesFor(process.argv.slice(2))
  if (Object.entries(wanted).some(([name, value]) => process.env[name] !== value))
    await startAgain({ ...process.env, ...wanted })
  await import('./main.ts')
}
