import { ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { providerInfo } from '@domain/providers';
import { DEFAULT_SILENT_SECONDS } from '@protocol/limits';
import { ModelSettings } from '@protocol/team/team';
import { OWN_EMBEDDER } from '@protocol/views/model-setup';
import { useCall } from '../../bridge/use-call';
import { DownloadState } from '../../entities/settings/model-download';
import { EMBEDDER_LABEL, downloadEmbedder, useEmbedderDownload } from '../../entities/settings/models';
import { Button } from '../../ui/controls/button';
import { ModelField, THINKING_OPTIONS } from '../../entities/settings/model-field';
import { unlessEmpty } from '../../entities/team/edits';
import { TUNING_LABELS } from '../../entities/window/problem-fields';
import { NumberField, SelectField, TextField, fieldsOf } from '../../ui/controls/fields';
import { changeModel } from './default-model';

type NumberKey = 'context_tokens' | 'max_reply_tokens' | 'temperature' | 'concurrency' | 'max_silent_seconds';

/** It runs in Muster, so it serves whichever provider the chat model has. */
function GetEmbedder(): ReactElement | null {
  const installed = useCall('models.list', { provider: 'embedded' }, 'models').value?.models;
  const underWay = useEmbedderDownload();
  if (underWay) return <DownloadState download={underWay} onRetry={downloadEmbedder} />;
  if (!installed || installed.some(({ name }) => name === OWN_EMBEDDER.name)) return null;
  return (
    <div className="row">
      <Button onClick={downloadEmbedder}>Download {EMBEDDER_LABEL}</Button>
    </div>
  );
}

/** The settings that most users never need. */
export function Tuning({ model }: { model: ModelSettings }): ReactElement {
  const field = fieldsOf(model, changeModel);
  const number = (key: NumberKey, label: string, placeholder: string): ReactElement => (
    <NumberField label={label} placeholder={placeholder} schema={ModelSettings.shape[key]} {...field(key)} />
  );
  const served = providerInfo(model.provider).runsOn !== 'engine';
  return (
    <details className="model-more">
      <summary className="caption">
        {served ? 'Embeddings, pool and tuning' : 'Embeddings and tuning'}
        <ChevronRight className="chevron" />
      </summary>
      <div className="stack">
        <ModelField
          label="Embedding model"
          capability="embedding"
          server={model}
          note={`Finds documents and agents by meaning. By default, ${OWN_EMBEDDER.title} on this machine, once it is downloaded.`}
          placeholder="The default"
          {...field('embedding')}
        />
        {served && !model.embedding && <GetEmbedder />}
        {served && (
          <TextField
            label="Pool"
            multiline
            note="More servers that have the same model, one a line. They share the calls, and stand in for each other."
            value={model.pool?.join('\n')}
            check={(text) => (text.trim().split(/[\s,]+/).length > 32 ? 'At most 32.' : undefined)}
            onChange={(text = '') => changeModel({ pool: unlessEmpty(text.split(/[\s,]+/).filter(Boolean)) })}
          />
        )}
        <div className="field-pair">
          <SelectField
            label="Thinking"
            options={THINKING_OPTIONS}
            value={model.thinking ?? 'auto'}
            onChange={(thinking) => changeModel({ thinking: thinking === 'auto' ? undefined : thinking })}
          />
          {number('context_tokens', TUNING_LABELS.context_tokens, 'Automatic')}
          {number('max_reply_tokens', TUNING_LABELS.max_reply_tokens, 'No limit')}
          {number('temperature', 'Temperature', 'Default')}
          {served && number('concurrency', 'Calls at once, on each server', 'Automatic')}
          {number('max_silent_seconds', TUNING_LABELS.max_silent_seconds, String(DEFAULT_SILENT_SECONDS))}
        </div>
      </div>
    </details>
  );
}
