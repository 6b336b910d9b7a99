// Any past session can be taken up again, and only a stat tells. They take turns, so that the cost has a bound.

/** So many of the latest are asked at every look, and so many of all when it is their turn. */
const ALWAYS = 50
export const PER_TURN = 300

export interface Dated<Item> {
  readonly item: Item
  at: number
}

export class Rota<Item> {
  readonly #timeOf: (item: Item) => number
  #all: Dated<Item>[] = []
  #latestFirst: Dated<Item>[] = []
  #turnAt = 0
  /** Whether a time has changed since the last `update`. */
  #hasNews = false

  constructor(timeOf: (item: Item) => number) {
    this.#timeOf = timeOf
  }

  /** The items with their times, latest first. New ones are asked at once. */
  update(items: readonly Item[], whom: 'latest' | 'next turn' | 'all'): readonly Dated<Item>[] {
    this.#ask(whom === 'all' ? this.#all : this.#due(whom === 'next turn'))
    if (items.length !== this.#all.length || items.some((item, index) => item !== this.#all[index]?.item)) {
      const known = new Map(this.#all.map((dated) => [dated.item, dated]))
      this.#all = items.map((item) => known.get(item) ?? { item, at: this.#timeOf(item) })
      this.#hasNews = true
    }
    if (this.#hasNews) this.#latestFirst = this.#all.toSorted((a, b) => b.at - a.at)
    this.#hasNews = false
    return this.#latestFirst
  }

  /** Takes a turn, and says whether an update would give anything new. */
  isStale(): boolean {
    this.#ask(this.#due(true))
    return this.#hasNews
  }

  #due(takesTurn: boolean): Iterable<Dated<Item>> {
    if (takesTurn && this.#all.length <= PER_TURN) return this.#all
    const latest = this.#latestFirst.slice(0, ALWAYS)
    if (!takesTurn) return latest
    const from = this.#turnAt < this.#all.length ? this.#turnAt : 0
    this.#turnAt = from + PER_TURN
    return new Set([...latest, ...this.#all.slice(from, this.#turnAt)])
  }

  #ask(due: Iterable<Dated<Item>>): void {
    for (const dated of due) {
      const at = this.#timeOf(dated.item)
      this.#hasNews ||= at !== dated.at
      dated.at = at
    }
  }
}
