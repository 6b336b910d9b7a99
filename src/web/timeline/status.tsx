// What the timeline says in place of rows, or above them.
import { Icon } from '../icon.tsx'
import { usePage } from '../page-context.ts'
import { Empty } from '../parts.tsx'
import { changeQuery } from '../route.ts'
import { awaitsSearch, type Filters } from './filters.ts'
import { searchConversations } from './toolbar.tsx'
import type { Search } from './use-search.ts'

export function SearchStatus({ search: { text, status, error, stop } }: { search: Search }) {
  const { t } = usePage()
  const isRunning = status === 'running'
  return (
    <div class="search-status" role="status">
      <Icon name={isRunning ? 'working' : 'search'} />
      <bdi>{error ? t('failed', { reason: error }) : t(`search.${status}`, { text })}</bdi>
      <button class="button small" onClick={isRunning ? stop : () => changeQuery({ said: '' })}>
        {t(isRunning ? 'search.stop' : 'search.back')}
      </button>
    </div>
  )
}

export function NoRows({ filters }: { filters: Filters }) {
  const { range, agent, project, q, said } = filters
  const { t, view } = usePage()
  const isFiltered = Boolean(agent || project || q)
  const isBounded = range !== 'all' && !said
  const reason = isFiltered ? 'filtered' : isBounded ? 'period' : 'none'
  const ways = [
    ['search.start', view.readsConversations && awaitsSearch(filters), searchConversations],
    ['filter.allTime', isBounded, () => changeQuery({ range: 'all' })],
    ['filter.clear', isFiltered, () => changeQuery({ agent: '', project: '', q: '', said: '' })],
  ] as const
  return (
    <Empty title={t(`empty.${reason}`)} hint={t(`empty.${reason}Hint`)}>
      {ways
        .filter(([, helps]) => helps)
        .map(([label, , onClick]) => (
          <button key={label} class="button" onClick={onClick}>
            {t(label)}
          </button>
        ))}
    </Empty>
  )
}
