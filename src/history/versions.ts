// Decides whether a source is merely empty, or whether its agent may have changed its format.
import type { Agent } from '../agents/agent.ts'
import { agentWithId } from '../agents/index.ts'
import { isFormatProblem, type Versions } from '../core/snapshot.ts'
import { isNewMajor, runningVersion } from '../engine/moved-on.ts'
import { versionOf } from '../os/program-version.ts'
import { findProgram } from '../os/programs.ts'
import type { Machine } from '../toolkit/machine.ts'
import type { SourceStatus } from './entry.ts'

async function installedVersion(agent: Agent, variables: Machine['variables']): Promise<string | undefined> {
  if (!agent.testedVersion) return undefined
  const { program = agent.id, npmPackage } = (await agent.installer?.()) ?? {}
  const path = findProgram(program, variables)
  return path && versionOf(path, npmPackage)
}

/** The version is that of a running process, or else of the agent's program on the PATH. */
export async function withVersions(
  source: SourceStatus,
  { table, variables }: Machine,
): Promise<SourceStatus & Versions> {
  const agent = agentWithId(source.agent)
  if (!agent || source.status === 'not-found') return source
  const running = table
    .all()
    .filter((process) => agent.matches(process))
    .map(runningVersion)
    .findLast(Boolean)
  const versions = {
    agentVersion: running ?? (await installedVersion(agent, variables)),
    testedVersion: agent.testedVersion,
  }
  if (!isNewMajor(versions)) return source.problems.some(isFormatProblem) ? { ...source, ...versions } : source
  const problems = source.problems.some(isFormatProblem)
    ? source.problems
    : [...source.problems, { problem: 'unexpected-versions', count: 1 } as const]
  return { ...source, ...versions, status: 'problems', problems }
}
