import { apiOver } from '../../domain/api';
import type { Api, Transport } from '../../protocol/api';
import { dataFolder } from '../home';
import { switchedHttp } from '../http/switched';

/** Hosts an engine for as long as `work` takes. A run that it still owns then reads as interrupted. */
export type WithEngine = <T>(work: (api: Api, transport: Transport) => Promise<T>) => Promise<T>;

/** A host `withWindow` starts even on a full disk or a damaged journal, for the window to offer the mend. */
export function engineHost(buildFolder: string, { withWindow = false } = {}): WithEngine {
  return async (work) => {
    // Loaded late, so that commands which need no engine start sooner.
    const options = { home: dataFolder(), buildFolder };
    const lazy = withWindow
      ? (await import('../../engine/lazy-engine')).lazyEngine(options, switchedHttp)
      : undefined;
    await lazy?.open();
    const engine = lazy ?? (await (await import('../../engine/engine')).createEngine(options));
    try {
      return await work(apiOver(engine), engine);
    } finally {
      await engine.close();
    }
  };
}

/** A command's action that gets the API before its arguments and options. A number that it gives is the exit code. */
export function withApi<Given extends unknown[]>(
  withEngine: WithEngine,
  action: (api: Api, ...given: Given) => Promise<number | void>,
): (...given: Given) => Promise<void> {
  return async (...given) => {
    const code = await withEngine((api) => action(api, ...given));
    if (code !== undefined) process.exitCode = code;
  };
}

/** Calls `listener` at the first of these signals. A second one ends the process as usual. */
export function onceSignalled(signals: NodeJS.Signals[], listener: () => void): () => void {
  const dispose = (): void => signals.forEach((signal) => process.off(signal, handle));
  const handle = (): void => {
    dispose();
    listener();
  };
  for (const signal of signals) process.on(signal, handle);
  return dispose;
}

/** Resolves when the user, or the system, ends the command. */
export function endSignalled(): Promise<void> {
  return new Promise((resolve) => {
    onceSignalled(['SIGINT'], resolve);
    onceSignalled(['SIGTERM', 'SIGHUP'], resolve);
  });
}
