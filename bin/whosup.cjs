#!/usr/bin/env node
const { join } = require('node:path')
const { ISOLATION, runBun } = require('./bun.cjs')
const { runtimeVariables } = require('./runtime.cjs')

runBun(
  [...ISOLATION, join(__dirname, '../src/cli/main.ts'), ...process.argv.slice(2)],
  runtimeVariables(process.platform, process.argv[2]),
)
