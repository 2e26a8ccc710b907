import { useEffect, useState } from 'react';
import type { CommandName, Input, Output } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import { api } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';
import { answerOf } from '../../bridge/use-call';

interface Latest<Name extends CommandName> {
  value?: Output<Name>;
  /** What `value` answers, which may be an earlier input. */
  input?: Input<Name>;
  problem?: Problem;
  /** The answer to the present input is still to come. */
  stale: boolean;
  retry: () => void;
}

type Keyed<Name extends CommandName> = Omit<Latest<Name>, 'stale' | 'retry'> & { key?: string };

/** Takes inputs as JSON, and skips those that a later one overtook. */
function asker<Name extends CommandName>(
  name: Name,
  take: (answer: Keyed<Name>) => void,
): (key: string) => void {
  let wanted = '';
  const ask = coalesce(async () => {
    const key = wanted;
    const input: Input<Name> = JSON.parse(key);
    const answer = await answerOf(api.call(name, input));
    take({ key, ...answer, input: answer.problem ? undefined : input });
  });
  return (key) => {
    wanted = key;
    void ask();
  };
}

/**
 * The answer to a command, asked again when its input or `version` changes. One call is under way at a time, and the
 * last answer stays until the next is there, so that scrolling and typing neither flicker nor queue up work.
 */
export function useLatest<Name extends CommandName>(
  name: Name,
  input: Input<Name>,
  version?: unknown,
): Latest<Name> {
  const key = JSON.stringify(input);
  const [answer, setAnswer] = useState<Keyed<Name>>({});
  const [ask] = useState(() => asker(name, setAnswer));
  useEffect(() => ask(key), [ask, key, version]);
  return { ...answer, stale: answer.key !== key, retry: () => ask(key) };
}
