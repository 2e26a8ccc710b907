import type { Problem } from '@protocol/problem';
import { type ReactElement, useEffect, useState } from 'react';
import { api } from '../../bridge/api';
import { useChat } from '../../state/chat';
import { showDialog, useSelection } from '../../state/selection';
import { useSettings } from '../../state/settings';
import { useTeam } from '../../state/team';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/states';

/** A half-typed address or name is not worth a check. */
const SETTLE_MS = 300;

/** Says what would stop a run: the server is down, or a model is missing. */
export function ModelBanner(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const defaults = useSettings((store) => store.default_model);
  const editingSettings = useSelection(({ dialog }) => dialog === 'settings');
  const lastRun = useChat(({ runs }) => runs.at(-1));
  const [asked, setAsked] = useState(0);
  const [found, setFound] = useState<{ asked: number; problems: Problem[] }>({ asked, problems: [] });

  // An untrusted team chooses no server for Muster to call.
  const team_path = file?.trusted && !editingSettings ? file.path : undefined;
  const models = JSON.stringify([defaults, file?.team.model, file?.team.agents.map(({ model }) => model)]);
  const lastEnd = lastRun?.ended_at;

  useEffect(() => {
    if (!team_path) return undefined;
    let wanted = true;
    // A team or connection that is itself broken has a banner of its own.
    const check = async (): Promise<void> => {
      const result = await api.call('models.check', { team_path }).catch(() => undefined);
      if (wanted) setFound({ asked, problems: result?.problems ?? [] });
    };
    const timer = setTimeout(check, SETTLE_MS);
    window.addEventListener('focus', check);
    return () => {
      wanted = false;
      clearTimeout(timer);
      window.removeEventListener('focus', check);
    };
  }, [team_path, models, lastEnd, asked]);

  const [problem] = found.problems;
  // The failed run above already says the same, and offers Retry.
  if (!problem || lastRun?.error?.code === problem.code) return null;
  const checking = found.asked !== asked;
  return (
    <Callout {...problem} tone="amber">
      <Button onClick={() => setAsked(asked + 1)}>{checking ? 'Checking…' : 'Check again'}</Button>
      <Button look="quiet" onClick={() => showDialog('settings')}>
        Model settings
      </Button>
    </Callout>
  );
}
