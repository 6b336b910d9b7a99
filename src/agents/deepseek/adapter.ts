// Gives each live conversation one observation: from its log if a running process wrote that, else from the app's cache.
import { WINDOW_MS } from '../../config/setting.ts'
import type { Observation, ProcessHolder } from '../../core/observation.ts'
import { advance, type Trail } from '../../core/trail.ts'
import { mergeDetails } from '../../core/vocabulary.ts'
import type { Bound } from '../../toolkit/binder.ts'
import { isBefore, type LiveSession, type Scan } from '../../toolkit/scan.ts'
import { heldBy, withoutSession } from '../../toolkit/sessions.ts'
import { readyWindow } from './agent.ts'
import { bindLogs, findHosts, type Host, startingSession } from './claims.ts'
import type { EventLog } from './decoder.ts'
import { followEvents, type Logged, logsWrittenSince } from './find-logs.ts'
import { isInApp, listCache, type ReadCached, readWorkspace } from './store.ts'

const DESKTOP_APP = 'DeepSeek Harness desktop'
/** In a running turn, something follows the end of a step at once. */
const NEXT_STEP_MS = 2000
/** Process start times are coarser than event times. */
const START_SLACK_MS = 50

const appOf = ({ program }: Host): string | undefined => (program === 'desktop' ? DESKTOP_APP : undefined)

/** A turn that is stopped while it waits for the model may get no `turn/end`. */
function trailOf(scan: Scan, { trail, stepEndedAt }: EventLog): Trail {
  if (stepEndedAt === undefined || isBefore(scan, stepEndedAt + NEXT_STEP_MS)) return trail
  return advance(trail, { kind: 'turn-end', outcome: 'interrupted', at: stepEndedAt })
}

function fromLog(scan: Scan, found: Logged, host: Host, holder: ProcessHolder, by: string): Observation {
  const { id, path } = found
  const log = followEvents(scan, path) ?? found.log
  const trail = trailOf(scan, log)
  const { details, format } = log
  // A command that began after a call that is still open is that call's.
  const callsBeganAt = trail.calls[0]?.at ?? Infinity
  const background =
    host.commands.get(id)?.filter(({ startedAt }) => startedAt < callsBeganAt - START_SLACK_MS).length ?? 0
  return {
    id,
    parentId: details.parentId,
    app: appOf(host),
    holder,
    log: trail,
    details: { ...details, background },
    sources: { log: path, 'log format': format, 'run by': `${host.program}, pid ${holder.pid}`, 'bound by': by },
  }
}

export function find(scan: Scan): LiveSession[] {
  const hosts = findHosts(scan)
  if (!hosts[0]) return []
  const workspace = readWorkspace(scan)
  const logs = logsWrittenSince(scan, hosts[0].process.startedAt)
  const byParent = Map.groupBy(logs, ({ log }) => log.details.parentId)
  const subagentsOf = (id: string): Logged[] =>
    (byParent.get(id) ?? []).flatMap((child) => [child, ...subagentsOf(child.id)])
  const app = hosts.findLast(({ program }) => program === 'desktop')
  const hasConversations = (workspace?.listed.size ?? logs.length) > 0
  const cache = app ? listCache(scan, hasConversations) : new Map<string, ReadCached>()

  function holderIn({ process, isSingle }: Host, id: string): ProcessHolder {
    const readyForMs = workspace?.archived.has(id) ? 0 : WINDOW_MS[scan.settings.get(readyWindow)]
    return { ...heldBy(process), readyForMs: isSingle ? undefined : readyForMs }
  }

  function logged(host: Host, session: Bound<Logged>): LiveSession {
    const [holder, subagents] = [holderIn(host, session.id), subagentsOf(session.id)]
    function observe(own: Scan): Observation[] {
      const seen = fromLog(own, session, host, holder, session.by)
      const details = mergeDetails(cache.get(session.id)?.(own)?.details ?? {}, seen.details)
      return [{ ...seen, details }, ...subagents.map((child) => fromLog(own, child, host, holder, 'its parent'))]
    }
    return { id: session.id, observe }
  }

  const held = bindLogs(scan, hosts, logs, workspace)
  const bound = new Set(
    [...held.values()].flat().flatMap(({ id }) => [id, ...subagentsOf(id).map((child) => child.id)]),
  )
  const writtenAt = new Map(logs.map(({ id, log }) => [id, log.trail.lastAt ?? 0]))
  function fromCache(host: Host, id: string, read: ReadCached): LiveSession | [] {
    if (bound.has(id) || !isInApp(workspace, id)) return []
    // The app still lists a conversation whose own process has gone, but what that left open is over.
    const holder = { ...holderIn(host, id), startedAt: Math.max((writtenAt.get(id) ?? 0) + 1, host.process.startedAt) }
    function observe(own: Scan): Observation[] {
      const cached = read(own)
      if (!cached) return []
      return [
        { id, app: DESKTOP_APP, holder, log: cached.trail, details: cached.details, sources: { cache: cached.path } },
      ]
    }
    return { id, observe }
  }

  return [...held].flatMap(([host, own]) => {
    const cached = host === app ? [...cache].flatMap(([id, read]) => fromCache(host, id, read)) : []
    const sessions = [...own.map((session) => logged(host, session)), ...cached]
    // The app runs in its profile's folder, which is no project.
    const bare = withoutSession(host.process, host.program === 'desktop' ? { cwd: undefined } : {}, appOf(host))
    const startedBy = host.isSingle ? startingSession(scan, host.process) : undefined
    return (sessions.length > 0 ? sessions : [bare]).map((session) => ({
      ...session,
      startedBy,
      standsAlone: true,
      headless: host.isSingle,
    }))
  })
}
