import { Download } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { isLocalProvider } from '@domain/providers';
import { DEFAULT_PROVIDER } from '@protocol/team/model';
import { api } from '../../../bridge/api';
import { answerOf, useRechecked } from '../../../bridge/use-call';
import { useChat } from '../../../entities/chat/store';
import { DownloadState } from '../../../entities/settings/model-download';
import { download, useDownloads } from '../../../entities/settings/models';
import { changeSettings, useSettings } from '../../../entities/settings/store';
import {
  type ModelFault,
  firstProvider,
  namesModel,
  modelOf,
  useModelFaults,
} from '../../../entities/team/model-faults';
import { useTeam } from '../../../entities/team/store';
import { showSettings, useIsDialogOpen } from '../../../entities/window/dialogs';
import { Button } from '../../../ui/controls/button';
import { Callout } from '../../../ui/states';
import { FirstModel } from './first-model';

/** How often a server that is down is tried, so that the notice goes once it is back. */
const POLL_MS = 3000;
const UNCHECKED = { asked: 0, models: '', problems: [] as ModelFault[] };

/** Says what would stop a run: there is no model yet, the server is down, or a model is missing. */
export function ModelBanner(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const defaults = useSettings((store) => store.default_model);
  const editingSettings = useIsDialogOpen('settings');
  const lastRun = useChat(({ runs }) => runs.at(-1));
  const downloads = useDownloads();
  const keptBack = useModelFaults((store) => store.keptBack);
  const [asked, setAsked] = useState(0);

  const [polls, setPolls] = useState(0);
  // An untrusted team chooses no server for Muster to call.
  const team_path = file?.trusted && !editingSettings ? file.path : '';
  const models = JSON.stringify([defaults, file?.team.model, file?.team.agents.map(({ model }) => model)]);
  async function check(): Promise<typeof UNCHECKED> {
    // A team or connection that is itself broken has a banner of its own.
    const { value } = await answerOf(api.call('models.check', { team_path }));
    const model = modelOf(undefined, defaults, file?.team);
    if (value?.model && !namesModel(model) && !model.provider && !useSettings.getState().found_ollama)
      void changeSettings({ found_ollama: true });
    useModelFaults.setState({ found: value?.model ?? undefined });
    return { asked, models, problems: value?.problems ?? [] };
  }
  const key = team_path && JSON.stringify([team_path, models, lastRun?.ended_at, asked, keptBack, polls]);
  const found = useRechecked(key, check, 'models') ?? UNCHECKED;
  const firstOf = (fault: ModelFault) =>
    firstProvider(fault, modelOf(fault.agent_ids[0], defaults, file?.team));
  const isDown = found.problems.some((fault) => fault.code === 'model_server_down' && !firstOf(fault));
  useEffect(() => {
    const timer = isDown ? setTimeout(() => setPolls((count) => count + 1), POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [found, isDown]);

  // A first model is the chat's to offer, and no fault of any agent.
  const isCurrent = found.models === models;
  useEffect(() => {
    const { team } = useTeam.getState();
    const faults = found.problems.filter(
      (fault) => isCurrent && !firstProvider(fault, modelOf(fault.agent_ids[0], defaults, team)),
    );
    useModelFaults.setState({ faults });
  }, [found, isCurrent, defaults]);

  const problem = found.problems.find(firstOf) ?? found.problems[0];
  if (!problem || !isCurrent) return null;
  const model = modelOf(problem.agent_ids[0], defaults, file?.team);
  const first = firstOf(problem);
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
  const hasStopped = problem.code === 'model_server_down' && !namesModel(model) && !model.provider;
  if (lastRun?.error?.code === problem.code && !hasStopped) return getButton ?? null;
  const checking = found.asked !== asked;
  return (
    <Callout {...problem} message={hasStopped ? 'Ollama has stopped.' : problem.message} tone="amber">
      {getButton}
      <Button onClick={() => setAsked(asked + 1)}>{checking ? 'Checking…' : 'Check again'}</Button>
      <Button look="quiet" onClick={() => showSettings('models')}>
        Model settings
      </Button>
    </Callout>
  );
}
