import { Cpu, Download } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { downloadSize } from '@domain/words/downloads';
import { type LocalProvider, OWN_EMBEDDER } from '@protocol/views/model-setup';
import { api } from '../../../bridge/api';
import { useCall } from '../../../bridge/use-call';
import { focusMessage } from '../../../entities/chat/store';
import { openAskTeam } from '../../../entities/navigation/open-team';
import { DownloadState, GgufButton } from '../../../entities/settings/model-download';
import { download, useDownloads } from '../../../entities/settings/models';
import { useSettings } from '../../../entities/settings/store';
import { useModelFaults } from '../../../entities/team/model-faults';
import { showSettings } from '../../../entities/window/dialogs';
import { Button } from '../../../ui/controls/button';
import { Callout } from '../../../ui/states';
import { useAction } from '../../../ui/use-action';
import './first-model.css';

interface Props {
  provider: LocalProvider;
  onCheck: () => void;
}

function Offer({ provider, onCheck, title }: Props & { title: string }): ReactElement {
  const { value, problem } = useCall('models.offers', { provider }, 'models');
  const downloads = useDownloads().filter(
    (one) => one.provider === provider && one.name !== OWN_EMBEDDER.name,
  );
  const chosen = useSettings((store) => store.default_model.provider);
  const { problem: fileProblem, run, clear } = useAction();
  const offer = value?.offers.find(({ recommended }) => recommended);
  const start = (name: string): void => {
    clear();
    void download(provider, name, { use: true, with_embedder: true });
  };
  const choose = (name: string): void =>
    void run(() => api.call('models.use', { provider: 'embedded', name }));

  const others = (
    <>
      <Button look="quiet" onClick={() => showSettings('models')}>
        Other models
      </Button>
      <Button look="quiet" onClick={() => openAskTeam()}>
        Try without a model
      </Button>
    </>
  );
  if (problem) {
    return (
      <Callout {...problem} message={`No model server was found. ${problem.message}`} tone="amber">
        <Button onClick={onCheck}>Check again</Button>
        {others}
      </Callout>
    );
  }
  const byItself = chosen
    ? 'Muster can run one by itself.'
    : 'Ollama is not running, but Muster can run one by itself.';
  const where = provider === 'ollama' ? 'Ollama is running, but has no chat model.' : byItself;
  const source = provider === 'ollama' ? 'ollama.com' : 'Hugging Face';
  const hint =
    value && offer
      ? `${where} ${offer.title} suits this machine’s ${Math.round(value.memory_bytes / 2 ** 30)} GB of memory. It comes from ${source}, with ${OWN_EMBEDDER.title} (${OWN_EMBEDDER.megabytes[provider]} MB) for search by meaning. Both then work offline.`
      : 'Looking at what suits this machine…';
  return (
    <>
      {fileProblem && <Callout {...fileProblem} />}
      <Callout message={title} hint={hint} tone="indigo" Icon={Cpu}>
        <div className="first-model stack grow">
          {downloads.map((one) => (
            <DownloadState key={one.name} download={one} onRetry={() => start(one.name)} />
          ))}
          {downloads.every((one) => one.problem) && (
            <div className="row">
              {offer && downloads.length === 0 && (
                <Button look="primary" Icon={Download} onClick={() => start(offer.name)}>
                  {offer.partial_bytes > 0 ? 'Resume' : offer.installed ? 'Use' : 'Get'} {offer.title}
                  {!offer.installed &&
                    ` (${downloadSize(Math.max(0, offer.size_bytes - offer.partial_bytes))})`}
                </Button>
              )}
              <GgufButton onChoose={choose} />
            </div>
          )}
          <div className="row first-model-others">{others}</div>
        </div>
      </Callout>
    </>
  );
}

/** Once the offer has gone, a message that waited for it can be sent with Enter. */
function release(): void {
  if (useModelFaults.getState().keptBack === 0) return;
  useModelFaults.setState({ keptBack: 0 });
  if (document.activeElement === document.body) focusMessage();
}

/** For a user who has no model yet: one click downloads the one that fits, and makes it the default. */
export function FirstModel(props: Props): ReactElement {
  const keptBack = useModelFaults((store) => store.keptBack);
  const card = useRef<HTMLElement>(null);
  // Not its button, where a second Enter would begin a large download.
  useEffect(() => void (keptBack > 0 && card.current?.focus()), [keptBack]);
  useEffect(() => release, []);
  return (
    <section ref={card} className="first-model-card stack" aria-label="Model set-up" tabIndex={-1}>
      <Offer
        {...props}
        title={keptBack > 0 ? 'Get a model first. Your message is kept.' : 'Your team needs a model'}
      />
    </section>
  );
}
