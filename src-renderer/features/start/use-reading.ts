import { useEffect, useRef, useState } from 'react';
import { toProblem } from '@domain/problem';
import { applyChange } from '@domain/team/change';
import type { Problem } from '@protocol/problem';
import type { Described, Sketch, TeamChange } from '@protocol/team/describe';
import { api } from '../../bridge/api';
import { requireSaved, teamPath, useTeam } from '../../entities/team/store';

/** What the model made of a sentence. */
export interface Reading {
  busy?: boolean;
  sketch?: Sketch;
  change?: TeamChange;
  model?: string;
  problem?: Problem;
}

async function readChange(sentence: string, ticket: string): Promise<Described<TeamChange>> {
  await requireSaved();
  const described = await api.call('describe.change', { team_path: teamPath(), sentence, ticket });
  applyChange(useTeam.getState().team, described.value);
  return described;
}

/** `show` puts another reading in place. That, a new `read` and unmounting each call off the one under way. */
export function useReading(): {
  reading: Reading;
  read(sentence: string, changing: boolean): Promise<void>;
  show(reading: Reading): void;
} {
  const [reading, setReading] = useState<Reading>({});
  const open = useRef<string>(undefined);
  function callOff(): void {
    if (open.current) void api.call('cancel', { ticket: open.current }).catch(() => undefined);
    open.current = undefined;
  }
  useEffect(() => callOff, []);

  function show(next: Reading): void {
    callOff();
    setReading(next);
  }
  async function read(sentence: string, changing: boolean): Promise<void> {
    show({ busy: true });
    const ticket = (open.current = crypto.randomUUID());
    const next = await (
      changing
        ? readChange(sentence, ticket).then(({ value, model }) => ({ change: value, model }))
        : api
            .call('describe.team', { sentence, ticket })
            .then(({ value, model }) => ({ sketch: value, model }))
    ).catch((error: unknown) => ({ problem: toProblem(error) }));
    if (open.current !== ticket) return;
    open.current = undefined;
    setReading(next);
  }
  return { reading, read, show };
}
