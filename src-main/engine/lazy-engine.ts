import pLimit from 'p-limit';
import { ProblemError, fail, resultOf } from '../domain/problem';
import { finishClosing } from '../journal/closing';
import type { Notice } from '../protocol/api';
import type { Result } from '../protocol/problem';
import type { RepairReport } from '../protocol/views/storage';
import type { Engine, EngineOptions } from './engine';

/** What a window can mend, or wait out. */
const MENDABLE = ['journal_damaged', 'disk_full'];

export interface LazyEngine extends Engine {
  /** Rejects if the engine cannot be opened, and no window could mend that. */
  open(): Promise<void>;
}

/**
 * An engine for a host with a window, which must open before the engine's code is loaded, and even when the journal
 * does not. Until the journal does, each command tries again, and fails with the cause. It adds `journal.repair`, for
 * which the engine is closed meanwhile.
 */
export function lazyEngine(options: EngineOptions): LazyEngine {
  const listeners = new Set<(notice: Notice) => void>();
  const queue = pLimit(1);
  let engine: Engine | undefined;
  let closed = false;

  /** Opening, repairing and closing never overlap. */
  const inTurn = <T>(work: () => Promise<T>): Promise<Result<T>> =>
    queue(() => resultOf(() => (closed ? fail('run_not_active', 'Muster is closing.') : work())));

  async function open(): Promise<Engine> {
    if (engine) return engine;
    engine = await (await import('./engine')).createEngine(options);
    engine.subscribe((notice) => listeners.forEach((listener) => listener(notice)));
    void engine.invoke('a2a.restore', {});
    void engine.invoke('trigger.restore', {});
    return engine;
  }

  async function shut(): Promise<void> {
    const closing = engine?.close();
    engine = undefined;
    await closing;
  }

  async function repair(): Promise<RepairReport> {
    await shut();
    await finishClosing();
    return new (await import('./maintenance')).Maintenance(options.home, options.buildFolder).perform(
      'repair',
    );
  }

  return {
    async open() {
      const opened = await inTurn(open);
      if (!opened.ok && !closed && !MENDABLE.includes(opened.problem.code))
        throw new ProblemError(opened.problem);
    },
    async invoke(name, input) {
      if (name === 'journal.repair') return inTurn(repair);
      if (engine) return engine.invoke(name, input);
      const opened = await inTurn(open);
      return opened.ok ? opened.value.invoke(name, input) : opened;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close() {
      closed = true;
      return queue(shut);
    },
  };
}
