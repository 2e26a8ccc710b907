import { Download, Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { downloadSize } from '@domain/words/downloads';
import type { ModelSettings } from '@protocol/team/team';
import type { LocalProvider, ModelOffer } from '@protocol/views/model-setup';
import { api, desktop } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { DownloadState, GgufButton } from '../../entities/settings/model-download';
import { download, useDownloads } from '../../entities/settings/models';
import { Button, IconButton } from '../../ui/controls/button';
import { toned } from '../../ui/looks/tone';
import { orToast } from '../../ui/overlays/toasts';
import { Pending } from '../../ui/states';
import { EntryForm } from './entry-form';

function Offer({ offer, onGet }: { offer: ModelOffer; onGet: () => void }): ReactElement {
  const { name, title, note, size_bytes, memory_gb, fits, recommended, partial_bytes } = offer;
  const verb = partial_bytes > 0 ? 'Resume' : 'Get';
  return (
    <li className="row">
      <div className="grow">
        <div className="row">
          {title}
          {recommended && (
            <span className="chip" style={toned('indigo')}>
              Recommended
            </span>
          )}
        </div>
        <p className="field-note">{fits ? note : `Wants a machine with ${memory_gb} GB of memory.`}</p>
      </div>
      <span className="faint model-size">
        {partial_bytes > 0 && `${downloadSize(partial_bytes)} of `}
        {downloadSize(size_bytes)}
      </span>
      {partial_bytes > 0 && (
        <IconButton
          label={`Discard the part of ${title}`}
          Icon={Trash}
          onClick={() => api.call('models.remove', { name })}
        />
      )}
      <Button Icon={Download} aria-label={`${verb} ${title}`} onClick={onGet}>
        {verb}
      </Button>
    </li>
  );
}

/** The ways to get a model: one of those on offer, one by its name, or a file. */
export function Offers({ provider, model }: { provider: LocalProvider; model: ModelSettings }): ReactElement {
  const { base_url } = model;
  const { value, problem } = useCall('models.offers', { provider, base_url }, 'models');
  const downloads = useDownloads().filter((one) => one.provider === provider);
  if (!value) return <Pending problem={problem} />;

  // A download replaces no model that the user has chosen.
  const get = (name: string): boolean => {
    const embeds = value.offers.some((offer) => offer.name === name && offer.kind === 'embedding');
    void download(provider, name, { base_url, use: !(embeds ? model.embedding : model.name) });
    return true;
  };
  const takeFile = (name: string): Promise<boolean> => orToast(api.call('models.use', { provider, name }));
  const open = value.offers.filter(
    ({ name, installed }) => !installed && !downloads.some((one) => one.name === name),
  );
  return (
    <>
      {downloads.map((one) => (
        <DownloadState key={one.name} download={one} onRetry={() => get(one.name)} />
      ))}
      {open.length > 0 && (
        <ul className="entries" aria-label="Models to download">
          {open.map((offer) => (
            <Offer key={offer.name} offer={offer} onGet={() => get(offer.name)} />
          ))}
        </ul>
      )}
      <div className="row model-form">
        <div className="grow">
          <EntryForm
            label={provider === 'ollama' ? 'Another from ollama.com' : 'Another from Hugging Face'}
            placeholder={provider === 'ollama' ? 'name:tag' : 'owner/repository/file.gguf'}
            action="Download"
            onSubmit={get}
          />
        </div>
        {provider === 'embedded' && <GgufButton onChoose={(path) => void takeFile(path)} />}
      </div>
      {provider === 'embedded' && !desktop && (
        <EntryForm
          label="A GGUF file on this machine"
          placeholder="Its full path"
          action="Use the file"
          onSubmit={takeFile}
        />
      )}
    </>
  );
}
