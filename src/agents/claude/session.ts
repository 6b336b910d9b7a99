// One session's pid file, transcripts and shells as observations.
import type { Process } from '../../os/processes.ts'
import type { Holder, Observation, Status } from '../../session/observation.ts'
import type { OpenCall } from '../../session/trail.ts'
import { isWait, mergeDetails } from '../../session/vocabulary.ts'
import type { Scan } from '../agent.ts'
import { lastCommandStart } from '../common.ts'
import type { Found } from './find-transcript.ts'
import { type PidFile, statusOf } from './pid-file.ts'
import { skipsPermissions, toolShells } from './processes.ts'
import { runningSubagents, type Subagent } from './subagents.ts'

export interface Session extends Found {
  holder: Holder
  file?: PidFile
  /** Missing for a session that runs elsewhere. */
  process?: Process
}

const HOSTS = new Map<string | undefined, string>([
  ['claude-vscode', 'VS Code'],
  ['claude-desktop', 'Claude desktop'],
  ['claude-desktop-3p', 'Claude desktop'],
])

function subagentsOf(scan: Scan, { id, path, file, holder, transcript }: Session): Subagent[] {
  // The status stays busy while any sub-agent runs.
  const atRest = file?.status === 'idle' || file?.status === 'shell'
  const rest = scan.memory.keep(`rest ${id}`, () => ({ at: 0 }))
  if (atRest) rest.at = file.statusAt ?? scan.now
  if (atRest || !transcript) return []
  const startedAt = holder.kind === 'process' ? holder.startedAt : 0
  return runningSubagents(scan, path, Math.max(startedAt, rest.at, transcript.subagentsDoneAt))
}

/** A shell that began before every open Bash call belongs to none of them. */
function countBackground(shells: readonly Process[], calls: readonly OpenCall[]): number {
  const firstCallAt = Math.min(...calls.filter(({ tool }) => tool.name === 'Bash').map(({ at }) => at))
  return shells.filter(({ startedAt }) => startedAt < firstCallAt).length
}

/** The pid file names a session as the transcript does, but keeps the old name after /clear. */
function titleOf({ file, transcript }: Session, wasCleared: boolean): string | undefined {
  return transcript?.details.title ?? (wasCleared || transcript?.clearedAt ? undefined : file?.name)
}

export function observeSession(scan: Scan, session: Session): Observation[] {
  const { id, path, holder, file, process, transcript } = session
  const startedAt = holder.kind === 'process' ? holder.startedAt : 0
  const isCurrent = (call: OpenCall | undefined): call is OpenCall => call !== undefined && call.at >= startedAt
  const subagents = subagentsOf(scan, session)
  const transcripts = [transcript, ...subagents.map((subagent) => subagent.transcript)]
  const waiter = transcripts.find((each) => isCurrent(each?.waitingCall))
  const status = file && statusOf(scan, file, waiter?.waitingCall)

  const shells = process ? toolShells(scan.table, process.pid) : []
  const commandStartedAt = lastCommandStart(scan, id, shells)
  const openCalls = transcripts.flatMap((each) => each?.trail.calls ?? []).filter(isCurrent)
  const firstId = scan.memory.keep(`first session ${file?.path}`, () => id)
  const details = mergeDetails(
    {
      cwd: file?.cwd ?? (process && scan.table.cwd(process.pid)),
      startedAt: startedAt || undefined,
      autoApprove: process && (skipsPermissions(process) || undefined),
    },
    transcript?.details,
    { cwd: file?.cwd, title: titleOf(session, firstId !== id), background: countBackground(shells, openCalls) },
  )

  function observeSubagent(subagent: Subagent): Observation {
    const { trail } = subagent.transcript
    const working: Status = { state: 'working', at: trail.turn?.since ?? scan.now }
    return {
      id: subagent.id,
      parentId: id,
      holder,
      status: status && (isWait(status.state) && waiter === subagent.transcript ? status : working),
      log: trail,
      commandStartedAt,
      details: mergeDetails(subagent.transcript.details, { title: subagent.title, autoApprove: details.autoApprove }),
      sources: { transcript: subagent.path },
    }
  }

  const sources = {
    'pid file': file?.path,
    transcript: transcript && path,
    version: file?.version,
    entrypoint: file?.entrypoint,
    'background job': file?.jobId,
  }
  const app = HOSTS.get(file?.entrypoint)
  return [
    { id, app, holder, status, log: transcript?.trail, commandStartedAt, details, sources },
    ...subagents.map(observeSubagent),
  ]
}
