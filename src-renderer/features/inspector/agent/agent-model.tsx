import type { ReactElement } from 'react';
import { namedServer, providerInfo, shortName } from '@domain/providers';
import { mergeModel } from '@domain/team/model-layers';
import { ModelField, PROVIDER_OPTIONS } from '../../../entities/settings/model-field';
import { checkKeyReference, useSettings } from '../../../entities/settings/store';
import { editAgent } from '../../../entities/team/actions';
import { patched, unlessEmpty, withProvider } from '../../../entities/team/edits';
import { SelectField, TextField, fieldsOf } from '../../../ui/controls/fields';
import type { NodeProps } from './node-parts';

const TOOL_MODES = [
  ['auto', 'Automatic'],
  ['native', 'Native tool calls'],
  ['constrained', 'Constrained, for any model'],
] as const;

function modelFields({ id, model = {} }: NodeProps['agent']) {
  return fieldsOf(model, (values) => editAgent(id, { model: unlessEmpty(patched(model, values)) }));
}

export function AgentModel({ team, agent }: NodeProps): ReactElement {
  const defaults = useSettings((store) => store.default_model);
  const { provider, base_url, api_key } = agent.model ?? {};
  const inherited = mergeModel(defaults, team.model, { provider });
  const server = mergeModel(defaults, team.model, agent.model);
  const field = modelFields(agent);
  const { runsOn, service } = providerInfo(server.provider);
  return (
    <>
      <div className="field-pair">
        <SelectField
          label="Provider"
          placeholder="The team's"
          options={PROVIDER_OPTIONS}
          value={provider}
          onChange={(chosen) => editAgent(agent.id, { model: withProvider(agent.model, chosen) })}
        />
        <ModelField
          label="Model"
          server={server}
          placeholder={shortName(inherited.name ?? (provider ? 'Its first' : "The team's"))}
          {...field('name')}
        />
      </div>
      {(base_url || (provider && runsOn !== 'engine')) && (
        <TextField
          label="Server address"
          placeholder={namedServer(inherited) ?? 'The usual one'}
          {...field('base_url')}
        />
      )}
      {(api_key || (provider && service)) && (
        <TextField
          label="API key"
          placeholder={server.api_key ?? '${secret:NAME}'}
          check={checkKeyReference}
          {...field('api_key')}
        />
      )}
    </>
  );
}

export function ToolMode({ agent }: Pick<NodeProps, 'agent'>): ReactElement {
  return (
    <SelectField
      label="Tool mode"
      placeholder="The team's default"
      options={TOOL_MODES}
      {...modelFields(agent)('tool_mode')}
    />
  );
}
