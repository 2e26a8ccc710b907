import { useEffect, useEffectEvent, useState } from 'react';
import { api } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';
import { type Answer, answerOf } from '../../bridge/use-call';

/** A look at what has not changed costs one `stat`, and unlike a watcher it works on every disk and at any size. */
const LOOK_MS = 1000;

/**
 * What `load` gives, kept up to date while the window is in sight. It is handed its last value, and returns that very
 * one if nothing has changed. A new `key` has it look at once.
 */
export function useWatched<Value>(key: string, load: (last?: Value) => Promise<Value>): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  const next = useEffectEvent(() => answerOf(load(answer.value)));
  useEffect(() => {
    let wanted = true;
    const look = coalesce(async () => {
      const found = wanted ? await next() : {};
      if (wanted)
        setAnswer((last) => (found.value !== undefined && last.value === found.value ? last : found));
    });
    void look();
    const timer = setInterval(() => void (document.hidden || look()), LOOK_MS);
    const unsubscribe = api.subscribe(({ type }) => void (type === 'changes' && look()));
    return () => {
      wanted = false;
      clearInterval(timer);
      unsubscribe();
    };
  }, [key]);
  return answer;
}
