import { existsSync } from 'node:fs'
import { childrenOf, type Process, type ProcessTable } from '../os/processes.ts'
import type { Files } from '../sources/files.ts'
import type { Root } from './roots.ts'

export const isSameList = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index])

/** What one scan of an agent read. Asking again whether it holds is far cheaper than working out what it means. */
export class Inputs {
  /** The table for the adapter: the files that it finds open count as read. */
  readonly table: ProcessTable
  readonly #checks: (() => boolean)[] = []
  readonly #files: Files[] = []

  constructor(table: ProcessTable) {
    this.table = {
      lacks: table.lacks,
      refresh: (thorough) => table.refresh(thorough),
      setBack: (ms) => table.setBack(ms),
      all: () => table.all(),
      get: (pid) => table.get(pid),
      isRunning: (pid) => table.isRunning(pid),
      cwd: (pid) => table.cwd(pid),
      tty: (pid) => table.tty(pid),
      variables: (pid, names) => table.variables(pid, names),
      openFiles: (pid, only) => this.#noteList(() => table.openFiles(pid, only)),
      listeningPorts: (pid) => table.listeningPorts(pid),
    }
  }

  /** For a list that is picked from all processes, and so stands while they do. */
  noteProcesses(pick: () => readonly Process[]): readonly Process[] {
    const [all, picked] = [this.table.all(), pick()]
    this.#checks.push(() => this.table.all() !== all && !isSameList(pick(), picked))
    return picked
  }

  noteFiles(files: Files): Files {
    this.#files.push(files)
    this.#checks.push(() => files.isStale())
    return files
  }

  noteRoots(roots: readonly Root[]): void {
    this.#checks.push(() => roots.some(({ path, exists }) => existsSync(path) !== exists))
  }

  /** An agent's commands are its children, or those of its shell. */
  noteChildren(pids: readonly number[]): void {
    const children = (pid: number): readonly Process[] => childrenOf(this.table, pid)
    const parents = [...new Set(pids)]
    this.noteProcesses(() => parents.flatMap(children).flatMap((child) => [child, ...children(child.pid)]))
  }

  haveChanged(): boolean {
    try {
      return this.#checks.some((hasChanged) => hasChanged())
    } catch {
      // The scan will meet the same fault, and count it.
      return true
    }
  }

  /**
   * A reader's closure can hold the scan that made it. If that scan went on holding the readers of its time,
   * and they their scans, no session that ever overlapped with another would be freed.
   */
  release(): void {
    this.#checks.length = 0
    for (const files of this.#files) files.release()
  }

  #noteList(ask: () => readonly string[]): readonly string[] {
    const answer = ask()
    this.#checks.push(() => !isSameList(ask(), answer))
    return answer
  }
}
