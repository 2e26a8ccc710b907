import { useEffect, useEffectEvent, useState } from 'react';
import { resultOf } from '@domain/problem';
import type { CommandName, Input, Notice, Output } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import { api, onReconnect } from './api';
import { coalesce } from './coalesce';

export interface Answer<Value> {
  value?: Value;
  problem?: Problem;
}

/** Never rejects. */
export async function answerOf<Value>(work: Promise<Value>): Promise<Answer<Value>> {
  const result = await resultOf(() => work);
  return result.ok ? { value: result.value } : { problem: result.problem };
}

/** The outcome of `load`, which runs again when `key` changes. It is empty while loading. */
export function useLoaded<Value>(key: string, load: () => Promise<Value>): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value> & { key?: string }>({});
  const start = useEffectEvent(load);
  useEffect(() => {
    let wanted = true;
    void answerOf(start()).then((next) => wanted && setAnswer({ key, ...next }));
    return () => void (wanted = false);
  }, [key]);
  return answer.key === key ? answer : {};
}

/** A half-typed name or address is not worth a check. */
const SETTLE_MS = 300;

/**
 * The latest result of `check`, which must not reject. It runs a moment after `key` has changed, when the window gets
 * the focus, and at each notice of the type `staleAt`. Without a key, it does not run.
 */
export function useRechecked<Value>(
  key: string | undefined,
  check: () => Promise<Value>,
  staleAt?: Notice['type'],
): Value | undefined {
  const [found, setFound] = useState<Value>();
  const start = useEffectEvent(check);
  useEffect(() => {
    if (!key) return undefined;
    const done = new AbortController();
    const run = (): void => void start().then((next) => done.signal.aborted || setFound(next));
    const timer = setTimeout(run, SETTLE_MS);
    window.addEventListener('focus', run, done);
    const unsubscribe = api.subscribe(({ type }) => type === staleAt && run());
    return () => {
      clearTimeout(timer);
      unsubscribe();
      done.abort();
    };
  }, [key, staleAt]);
  return found;
}

/**
 * The answer to a command, asked again after each notice that `staleAt` names or accepts, but no sooner than
 * `restMs` after the last time, and whenever `revision` changes. It is empty while loading.
 */
export function useCall<Name extends CommandName>(
  name: Name,
  input: Input<Name>,
  staleAt?: Notice['type'] | ((notice: Notice) => boolean),
  restMs = 0,
  revision = '',
): Answer<Output<Name>> {
  const key = JSON.stringify(input);
  const [answer, setAnswer] = useState<Answer<Output<Name>> & { key?: string }>({});
  const matters = useEffectEvent((notice: Notice) =>
    typeof staleAt === 'function' ? staleAt(notice) : notice.type === staleAt,
  );

  useEffect(() => {
    let wanted = true;
    const ask = coalesce(async () => {
      const next = await answerOf(api.call(name, JSON.parse(key)));
      if (wanted) setAnswer({ key, ...next });
      if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
    });
    void ask();
    const stops = [onReconnect(ask), api.subscribe((notice) => void (matters(notice) && ask()))];
    return () => {
      wanted = false;
      for (const stop of stops) stop();
    };
  }, [name, key, restMs, revision]);

  return answer.key === key ? answer : {};
}
