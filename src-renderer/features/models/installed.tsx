import { Check, Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { shortName } from '@domain/providers';
import { downloadSize } from '@domain/words/downloads';
import type { InstalledModel } from '@protocol/team/model';
import type { ModelSettings } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { Button } from '../../ui/controls/button';
import { Chip } from '../../ui/looks/patterns';
import { ConfirmButton } from '../../ui/overlays/dialog';
import { orToast } from '../../ui/overlays/toasts';
import { changeModel } from './default-model';

interface InstalledProps {
  models: InstalledModel[];
  model: ModelSettings;
}

/** A local provider's models. A file that the user chose is listed too, though it lies elsewhere. */
export function Installed({ models, model }: InstalledProps): ReactElement {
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
          <Chip label="Default" Icon={Check} tone="green" />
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
            {remote ? 'remote' : size_bytes > 0 && downloadSize(size_bytes)}
          </span>
          {chosen.some((one) => one === name || `${one}:latest` === name) ? (
            <Chip label="Default" Icon={Check} tone="green" />
          ) : (
            <Button
              aria-label={`Use ${name}`}
              disabled={capabilities.length === 0}
              onClick={() => changeModel(capabilities.includes('embedding') ? { embedding: name } : { name })}
            >
              Use
            </Button>
          )}
          {embedded && (
            <ConfirmButton
              label={`Delete ${name}`}
              Icon={Trash}
              title={`Delete ${name}?`}
              description="Its file is deleted from this computer. To use it again, you would download it again."
              verb="Delete"
              run={() => void orToast(api.call('models.remove', { name }))}
            />
          )}
        </li>
      ))}
    </ul>
  );
}
