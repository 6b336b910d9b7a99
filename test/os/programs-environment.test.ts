import { expect, test } from 'bun:test'
import { runtimeVariables } from '../../bin/runtime.cjs'
import { forChild } from '../../src/os/programs.ts'

test.each(['linux', 'darwin', 'win32'])(
  "on %s another program gets the user's variables, and none of the runtime's",
  (platform) => {
    const users = { DO_NOT_TRACK: '0', BUN_INSTALL: '/opt/bun' }
    expect(forChild({ ...users, ...runtimeVariables(platform) })).toEqual(users)
  },
)

test('only a command that reads the whole history keeps the JIT on Linux', () => {
  const lines = ['scan', '--home /x list', 'tray --foreground', 'resume a1']
  const isOff = (line) => runtimeVariables('linux', line.split(' ')).BUN_JSC_useJIT === '0'
  expect(lines.filter(isOff)).toEqual(['tray --foreground', 'resume a1'])
})
