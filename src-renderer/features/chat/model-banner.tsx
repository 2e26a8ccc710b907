import { Download } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { isLocalProvider } from '@domain/providers';
import { DEFAULT_PROVIDER } from '@protocol/team/model';
import { api } from '../../bridge/api';
import { useChat } from '../../state/chat';
import { DownloadState } from '../../state/model-download';
import { type ModelFault, firstProvider, modelOf, useModelFaults } from '../../state/model-faults';
import { download, useDownloads } from '../../state/models';
import { showSettings, useSelection } from '../../state/selection';
import { useSettings } from '../../state/settings';
import { useTeam } from '../../state/team';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/states';
import { FirstModel } from './first-model';

/** A half-typed address or name is not worth a check. */
const SETTLE_MS = 300;

/** Says what would stop a run: there is no model yet, the server is down, or a model is missing. */
export function ModelBanner(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const defaults = useSettings((store) => store.default_model);
  const editingSettings = useSelection(({ dialog }) => dialog === 'settings');
  const lastRun = useChat(({ runs }) => runs.at(-1));
  const downloads = useDownloads();
  const keptBack = useModelFaults((store) => store.keptBack);
  const [asked, setAsked] = useState(0);
  const [found, setFound] = useState<{ asked: number; models?: string; problems: ModelFault[] }>({
    asked,
    problems: [],
  });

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
      if (wanted) setFound({ asked, models, problems: result?.problems ?? [] });
    };
    const timer = setTimeout(check, SETTLE_MS);
    window.addEventListener('focus', check);
    const unsubscribe = api.subscribe(({ type }) => void (type === 'models' && check()));
    return () => {
      wanted = false;
      clearTimeout(timer);
      unsubscribe();
      window.removeEventListener('focus', check);
    };
  }, [team_path, models, lastEnd, asked, keptBack]);

  // A first model is the chat's to offer, and no fault of any agent.
  const isCurrent = found.models === models;
  useEffect(() => {
    const { team } = useTeam.getState();
    const faults = found.problems.filter(
      (fault) => isCurrent && !firstProvider(fault, modelOf(fault.agent_ids[0], defaults, team)),
    );
    useModelFaults.setState({ faults });
  }, [found, isCurrent, defaults]);

  const isFirst = (fault: ModelFault): unknown =>
    firstProvider(fault, modelOf(fault.agent_ids[0], defaults, file?.team));
  const problem = found.problems.find(isFirst) ?? found.problems[0];
  if (!problem || !isCurrent) return null;
  const model = modelOf(problem.agent_ids[0], defaults, file?.team);
  const first = firstProvider(problem, model);
  if (first) return <FirstModel key={asked} provider={first} onCheck={() => setAsked(asked + 1)} />;

  const { provider = DEFAULT_PROVIDER, name, base_url } = model;
  // A problem names a command only for a model that can be downloaded.
  const gettable = problem.code === 'model_missing' && problem.command && name && isLocalProvider(provider);
  const get = gettable ? (): void => void download(provider, name, { base_url }) : undefined;
  const underWay = downloads.find((one) => one.provider === provider && one.name === name);
  if (get && underWay) return <DownloadState download={underWay} onRetry={get} />;
  const getButton = get && (
    <Button look="primary" Icon={Download} onClick={get}>
      <span className="clip">Download {name}</span>
    </Button>
  );
  // The failed run above already says the same, and offers Retry.
  if (lastRun?.error?.code === problem.code) return getButton ?? null;
  const checking = found.asked !== asked;
  return (
    <Callout {...problem} tone="amber">
      {getButton}
      <Button onClick={() => setAsked(asked + 1)}>{checking ? 'Checking…' : 'Check again'}</Button>
      <Button look="quiet" onClick={() => showSettings('models')}>
        Model settings
      </Button>
    </Callout>
  );
}
