import { nativeTheme } from 'electron';
import { toProblem } from '../../domain/problem';
import type { Engine, EngineOptions } from '../../engine/engine';
import type { Notice, Output } from '../../protocol/api';

export interface LateEngine extends Engine {
  /** Loads and opens the engine. Rejects if it cannot be opened, and no window could mend that. */
  open(): Promise<void>;
}

/** If the settings cannot be read, the window keeps its theme, and says why. */
async function applyTheme(engine: Engine): Promise<void> {
  const settings = await engine.invoke('settings.get', {});
  if (settings.ok) nativeTheme.themeSource = (settings.value as Output<'settings.get'>).theme;
}

/**
 * The engine as a window can have it before its code is loaded: commands wait until it is open. The window's frame and
 * menus follow the theme that is set through it.
 */
export function lateEngine(options: EngineOptions): LateEngine {
  const listeners = new Set<(notice: Notice) => void>();
  let opening: Promise<Engine> | undefined;

  async function load(): Promise<Engine> {
    const engine = await (await import('../../engine/reopening')).keepEngine(options);
    engine.subscribe((notice) => listeners.forEach((listener) => listener(notice)));
    await applyTheme(engine);
    return engine;
  }
  const opened = (): Promise<Engine> => (opening ??= load());

  return {
    open: async () => void (await opened()),
    async invoke(name, input) {
      const engine = await opened().catch(toProblem);
      if (!('invoke' in engine)) return { ok: false, problem: engine };
      const result = await engine.invoke(name, input);
      if (name === 'settings.set' && result.ok) await applyTheme(engine);
      return result;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: async () => (await opening)?.close(),
  };
}
