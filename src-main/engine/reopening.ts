import { problem, toProblem } from '../domain/problem';
import { finishClosing } from '../journal/closing';
import type { Notice } from '../protocol/api';
import type { Problem, Result } from '../protocol/problem';
import { type Engine, type EngineOptions, createEngine } from './engine';
import { Upkeep } from './features/storage/maintenance';

/** What a window can mend, or wait out. */
const MENDABLE = ['journal_damaged', 'disk_full'];

/**
 * An engine for a host with a window, which must open even when the journal does not. Until the journal does, each
 * command tries again, and fails with the cause. It adds `journal.repair`, for which the engine is closed meanwhile.
 */
export async function keepEngine(options: EngineOptions): Promise<Engine> {
  const listeners = new Set<(notice: Notice) => void>();
  let engine: Engine | undefined;
  let closed = false;
  let turn: Promise<unknown> = Promise.resolve();

  async function open(): Promise<Engine> {
    const opened = await createEngine(options);
    opened.subscribe((notice) => listeners.forEach((listener) => listener(notice)));
    void opened.invoke('a2a.restore', {});
    return opened;
  }

  async function shut(): Promise<void> {
    const closing = engine?.close();
    engine = undefined;
    await closing;
  }

  /** Opening, repairing and closing never overlap. */
  function inTurn<T>(work: () => Promise<T>): Promise<Result<T>> {
    const refusal: Problem = problem('run_not_active', 'Muster is closing.');
    const done = turn
      .then(async (): Promise<Result<T>> =>
        closed ? { ok: false, problem: refusal } : { ok: true, value: await work() },
      )
      .catch((error: unknown): Result<T> => ({ ok: false, problem: toProblem(error) }));
    turn = done;
    return done;
  }

  try {
    engine = await open();
  } catch (error) {
    if (!MENDABLE.includes(toProblem(error).code)) throw error;
  }
  return {
    async invoke(name, input) {
      if (name === 'journal.repair')
        return inTurn(() =>
          shut()
            .then(finishClosing)
            .then(() => new Upkeep(options.home, options.buildFolder).perform('repair')),
        );
      if (engine) return engine.invoke(name, input);
      const opened = await inTurn(async () => (engine ??= await open()));
      return opened.ok ? opened.value.invoke(name, input) : opened;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async close() {
      closed = true;
      await turn;
      await shut();
    },
  };
}
