import { useEffect, useEffectEvent, useState } from 'react';
import { toProblem } from '@domain/problem';
import type { CommandName, Input, Notice, Output } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import { api, onReconnect } from './api';
import { coalesce } from './coalesce';

export interface Answer<Value> {
  value?: Value;
  problem?: Problem;
}

/**
 * The answer to a command, asked again after each notice that `isStale` accepts, but no sooner than `restMs` after
 * the last time. It is empty while loading.
 */
export function useCall<Name extends CommandName>(
  name: Name,
  input: Input<Name>,
  isStale?: (notice: Notice) => boolean,
  restMs = 0,
): Answer<Output<Name>> {
  const key = JSON.stringify(input);
  const [answer, setAnswer] = useState<Answer<Output<Name>> & { key?: string }>({});
  const matters = useEffectEvent((notice: Notice) => isStale?.(notice));

  useEffect(() => {
    let wanted = true;
    const ask = coalesce(async () => {
      const next = await api.call(name, JSON.parse(key)).then(
        (value) => ({ value }),
        (error: unknown) => ({ problem: toProblem(error) }),
      );
      if (wanted) setAnswer({ key, ...next });
      if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
    });
    void ask();
    const stops = [onReconnect(ask), api.subscribe((notice) => void (matters(notice) && ask()))];
    return () => {
      wanted = false;
      for (const stop of stops) stop();
    };
  }, [name, key, restMs]);

  return answer.key === key ? answer : {};
}
