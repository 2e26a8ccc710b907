import { Check, Trash } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { sizeInWords } from '@domain/words/downloads';
import type { InstalledModel } from '@protocol/team/model';
import type { ModelSettings } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { shortName } from '../../state/models';
import { attempt } from '../../state/toasts';
import { Button, IconButton } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { toned } from '../../ui/tone';
import { changeModel } from './default-model';

function InUse(): ReactElement {
  return (
    <span className="chip" style={toned('green')}>
      <Check /> Default
    </span>
  );
}

/** A local provider's models. A file that the user chose is listed too, though it lies elsewhere. */
export function Installed({
  models,
  model,
}: {
  models: InstalledModel[];
  model: ModelSettings;
}): ReactElement {
  const [doomed, setDoomed] = useState<string>();
  const embedded = model.provider === 'embedded';
  const chosen = [model.name, model.embedding];
  const files = [...new Set(chosen)].filter((name) => embedded && name && shortName(name) !== name);
  if (models.length + files.length === 0) return <p className="faint">None yet.</p>;
  return (
    <ul className="entries" aria-label="Installed models">
      {files.map((path = '') => (
        <li key={path} className="row">
          <span className="grow clip" title={path}>
            {shortName(path)}
          </span>
          <span className="faint">Your file</span>
          <InUse />
        </li>
      ))}
      {models.map(({ name, size_bytes, capabilities, remote }) => (
        <li key={name} className="row">
          <span className="clip">{name}</span>
          <span className="row grow">
            {(capabilities.length > 0 ? capabilities : ['damaged']).map((ability) => (
              <span key={ability} className="chip">
                {ability === 'completion' ? 'chat' : ability}
              </span>
            ))}
          </span>
          <span className="faint model-size">
            {remote ? 'remote' : size_bytes > 0 && sizeInWords(size_bytes)}
          </span>
          {chosen.some((one) => one === name || `${one}:latest` === name) ? (
            <InUse />
          ) : (
            <Button
              aria-label={`Use ${name}`}
              disabled={capabilities.length === 0}
              onClick={() => changeModel(capabilities.includes('embedding') ? { embedding: name } : { name })}
            >
              Use
            </Button>
          )}
          {embedded && <IconButton label={`Delete ${name}`} Icon={Trash} onClick={() => setDoomed(name)} />}
        </li>
      ))}
      {doomed && (
        <Dialog
          title={`Delete ${doomed}?`}
          description="Its file is deleted from this computer. To use it again, you would download it again."
          action={{
            label: 'Delete',
            danger: true,
            run: () => void attempt(api.call('models.remove', { name: doomed })),
          }}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </ul>
  );
}
