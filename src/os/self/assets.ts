// whosup's own files. The package builds some from its sources when they are needed; the executable holds them built.
// Each condition names `Bun.isStandaloneExecutable` directly, so that the executable's build can drop Bun's bundler.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Inside the executable, the folder that stands for src/. */
export const ASSETS = 'assets'
export const EXTENSION = 'ui/editor/extension.js'
export const UI_WORKER = 'os/windows/ui/worker.ts'
export const SECOND_THREAD = 'history/second-thread.ts'

/** A file that is not TypeScript, by its path in src/. Only this process can read it. */
export const assetPath = (path: string): string =>
  join(import.meta.dir, Bun.isStandaloneExecutable ? ASSETS : '../..', path)

export const workerPath = (path: typeof UI_WORKER | typeof SECOND_THREAD): string =>
  Bun.isStandaloneExecutable ? `./${path.replace(/\.ts$/, '.js')}` : assetPath(path)

export async function pluginCode(agent: string): Promise<string> {
  if (Bun.isStandaloneExecutable) return readFileSync(assetPath(`agents/${agent}/plugin.js`), 'utf8')
  return (await import('./build.ts')).buildPlugin(agent)
}

export async function extensionCode(): Promise<string> {
  if (Bun.isStandaloneExecutable) return readFileSync(assetPath(EXTENSION), 'utf8')
  return (await import('./build.ts')).buildExtension()
}

/** What a hook needs in its folder, by file name. The executable is its own hook. */
export async function hookFiles(script: string): Promise<[name: string, content: string | Buffer][]> {
  if (Bun.isStandaloneExecutable) return []
  return [['bunfig.toml', ''], ...(await (await import('./build.ts')).buildHook(script))]
}

export async function pageFolder(dataFolder: string): Promise<string> {
  if (Bun.isStandaloneExecutable) return assetPath('ui/web')
  const { askChild } = await import('./child.ts')
  return askChild<string>('app/server/bundle-child.ts', join(dataFolder, 'page'))
}
