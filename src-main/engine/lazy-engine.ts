import pLimit from 'p-limit';
import { ProblemError, fail, resultOf, valueOf } from '../domain/problem';
import { finishClosing } from '../journal/closing';
import type { NoticeListener, Transport } from '../protocol/api';
import type { Result } from '../protocol/problem';
import type { RepairReport } from '../protocol/views/storage';
import type { Engine, EngineOptions, HostCommand } from './engine';
import type { Commands } from './feature';

/** What a window can mend, or wait out. */
const MENDABLE = ['journal_damaged', 'disk_full'];

export interface LazyEngine extends Engine {
  /** Rejects if the engine cannot be opened, and no window could mend that. */
  open(): Promise<void>;
}

/** The host's HTTP API. It is closed before the engine. */
export interface HttpService {
  commands: Commands<'http.status'>;
  close(): Promise<void>;
}

/**
 * An engine for a host with a window, which must open before the engine's code is loaded, and even when the journal
 * does not. Until the journal does, each command tries again, and fails with the cause. From then on `invoke` is the
 * engine's own, except while `journal.repair` has the engine closed.
 */
export function lazyEngine(
  options: EngineOptions,
  serveHttp?: (engine: Transport) => HttpService,
): LazyEngine {
  /** Each is handed to every engine that opens, which gives the function that ends that. */
  const listeners = new Map<NoticeListener, (() => void) | undefined>();
  const queue = pLimit(1);
  let engine: Engine | undefined;
  let closed = false;

  /** Opening, repairing and closing never overlap. */
  const inTurn = <T>(work: () => Promise<T>): Promise<Result<T>> =>
    queue(() => resultOf(() => (closed ? fail('run_not_active', 'Muster is closing.') : work())));

  async function open(): Promise<Engine> {
    if (engine) return engine;
    engine = await (await import('./engine')).createEngine({ ...options, hostCommands });
    lazy.invoke = engine.invoke;
    for (const listener of listeners.keys()) listeners.set(listener, engine.subscribe(listener));
    void engine.invoke('a2a.restore', {});
    void engine.invoke('trigger.restore', {});
    return engine;
  }

  async function shut(): Promise<void> {
    const closing = engine?.close();
    engine = undefined;
    lazy.invoke = openAndInvoke;
    await closing;
  }

  async function repair(): Promise<RepairReport> {
    await shut();
    await finishClosing();
    return new (await import('./maintenance')).Maintenance(options.home, options.buildFolder).perform(
      'repair',
    );
  }

  async function openAndInvoke(name: string, input: unknown): Promise<Result<unknown>> {
    if (Object.hasOwn(hostCommands, name))
      return resultOf<unknown>(() => hostCommands[name as HostCommand]?.({}));
    const opened = await inTurn(open);
    return opened.ok ? opened.value.invoke(name, input) : opened;
  }

  const lazy: LazyEngine = {
    async open() {
      const opened = await inTurn(open);
      if (!opened.ok && !closed && !MENDABLE.includes(opened.problem.code))
        throw new ProblemError(opened.problem);
    },
    invoke: openAndInvoke,
    subscribe(listener) {
      listeners.set(listener, engine?.subscribe(listener));
      return () => {
        listeners.get(listener)?.();
        listeners.delete(listener);
      };
    },
    async close() {
      if (http) await http.close();
      closed = true;
      await queue(shut);
    },
  };
  const http = serveHttp?.(lazy);
  const hostCommands: Partial<Commands<HostCommand>> = {
    'journal.repair': () => inTurn(repair).then(valueOf),
    ...http?.commands,
  };
  return lazy;
}
