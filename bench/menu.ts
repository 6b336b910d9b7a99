// How long the tray's whole menu takes to build, settings included.
import { agentName } from '../src/agents/index.ts'
import { settingGroups } from '../src/app/preferences.ts'
import { Settings } from '../src/config/settings.ts'
import { STATES } from '../src/core/vocabulary.ts'
import { trayView } from '../src/ui/desktop/menu.ts'
import { ENGLISH } from '../src/ui/i18n/english.ts'
import { figure, percentile } from './figures.ts'

const BUILDS = 200
const settings = new Settings()
const now = Date.now()

const row = (_, index) => ({
  agent: 'claude',
  id: `session-${index}`,
  pid: 100 + index,
  state: STATES[index % (STATES.length - 1)],
  since: new Date(now - index * 60_000).toISOString(),
  title: `Round the totals of the checkout ${index}`,
  project: 'shop',
  model: 'opus',
  context: { used: 84_000, limit: 200_000 },
})

function measure(count, budgetMs) {
  const snapshot = { version: 1, sessions: Array.from({ length: count }, row), health: [] }
  const times = Array.from({ length: BUILDS }, () => {
    const startedAt = performance.now()
    const groups = settingGroups({ settings, hooks: [], startsAtLogin: false, canSendTest: true }, ENGLISH)
    const { menu } = trayView(snapshot, {
      now,
      settings,
      groups,
      mutes: [],
      language: ENGLISH,
      nameOf: agentName,
      version: '1',
    })
    if (menu.length < count) throw new Error('the menu lacks sessions')
    return performance.now() - startedAt
  })
  figure(`Built with ${count} sessions, p95`, percentile(times, 95), 'ms', budgetMs)
}

measure(10, 10)
measure(100)
