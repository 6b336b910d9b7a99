import { expect, test } from 'bun:test'
import { join } from 'node:path'

const MODULE = join(import.meta.dir, '../../src/os/linux/program-pages.ts')

test('a process that has let go of its code works on, with fewer pages of files and all of its own', () => {
  const script = `
    const { releaseProgramPages } = await import(${JSON.stringify(MODULE)})
    const ofFiles = () => Number(/RssFile:\\s+(\\d+)/.exec(require('node:fs').readFileSync('/proc/self/status', 'utf8'))[1])
    const [own, before] = [Buffer.alloc(2 ** 20, 7), ofFiles()]
    releaseProgramPages()
    console.log(JSON.stringify({ hasFewer: ofFiles() < before, isWhole: own.every((byte) => byte === 7) }))`
  const { stdout } = Bun.spawnSync([process.execPath, '-e', script])
  expect(JSON.parse(stdout)).toEqual({ hasFewer: true, isWhole: true })
})
