#!/usr/bin/env node
const { join } = require('node:path')
const { ISOLATION, runBun } = require('./bun.cjs')
const { runtimeVariables } = require('./runtime.cjs')

const args = process.argv.slice(2)
runBun([...ISOLATION, join(__dirname, '../src/cli/main.ts'), ...args], runtimeVariables(process.platform, args))
