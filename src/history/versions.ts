// Decides whether a source is merely empty, or whether its agent may have changed its format.
import { agentWithId } from '../agents/index.ts'
import { isFormatProblem, type Versions } from '../core/snapshot.ts'
import { isNewMajor, runningVersion } from '../engine/moved-on.ts'
import { versionOf } from '../os/program-version.ts'
import { findProgram } from '../os/programs.ts'
import type { Machine } from '../toolkit/machine.ts'
import type { SourceStatus } from './entry.ts'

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
  const installed = agent.testedVersion && findProgram(agent.program ?? agent.id, variables)
  const versions = {
    agentVersion: running ?? (installed && versionOf(installed, (await agent.installer?.())?.npmPackage)),
    testedVersion: agent.testedVersion,
  }
  if (!isNewMajor(versions)) return source.problems.some(isFormatProblem) ? { ...source, ...versions } : source
  const problems = source.problems.some(isFormatProblem)
    ? source.problems
    : [...source.problems, { problem: 'unexpected-versions', count: 1 } as const]
  return { ...source, ...versions, status: 'problems', problems }
}
