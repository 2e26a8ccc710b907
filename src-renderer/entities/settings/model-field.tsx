import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import { providerInfo } from '@domain/providers';
import { downloadSize } from '@domain/words/downloads';
import { DEFAULT_PROVIDER, type InstalledModel, ProviderName } from '@protocol/team/model';
import type { ModelSettings } from '@protocol/team/team';
import { useCall } from '../../bridge/use-call';
import { TextField } from '../../ui/controls/fields';
import { IconMenu, MenuItem, MenuNote } from '../../ui/overlays/menu';

export const PROVIDER_OPTIONS = ProviderName.options.map((name) => [name, providerInfo(name).title] as const);

export const THINKING_OPTIONS = [
  ['auto', 'Automatic'],
  ['off', 'Off'],
  ['low', 'Low'],
  ['medium', 'Medium'],
  ['high', 'High'],
] as const;

type ModelFieldProps = ComponentProps<typeof TextField> & {
  /** The merged settings, whose server is asked for its models. */
  server: ModelSettings;
  capability?: 'completion' | 'embedding';
};

function describe({ size_bytes, capabilities, remote }: InstalledModel): string {
  const size = remote ? 'remote' : size_bytes > 0 && downloadSize(size_bytes);
  return [capabilities.includes('tools') && 'tools', size].filter(Boolean).join(' · ');
}

/** A menu's entries: the models that the server has. */
export function ModelItems({
  server,
  capability = 'completion',
  value,
  onChange,
}: Omit<ModelFieldProps, 'label'>): ReactElement {
  const { provider = DEFAULT_PROVIDER, base_url, api_key } = server;
  const { value: list, problem } = useCall('models.list', { provider, base_url, api_key });
  const where = providerInfo(provider).runsOn === 'engine' ? 'this machine' : list?.base_url;
  if (!list) return <MenuNote>{problem?.message ?? 'Asking the server'}</MenuNote>;
  // An older server names no capabilities.
  const models = list.models.filter(
    ({ capabilities }) => capabilities.length === 0 || capabilities.includes(capability),
  );
  return (
    <>
      <MenuNote>{models.length > 0 ? `On ${where}` : `No such model is on ${where}.`}</MenuNote>
      {models.map((model) => (
        <MenuItem
          key={model.name}
          label={model.name}
          detail={describe(model)}
          current={model.name === value}
          onSelect={() => onChange(model.name)}
        />
      ))}
    </>
  );
}

/** A model's name, typed or picked from the server's list. The server is asked only when the list opens. */
export function ModelField(props: ModelFieldProps): ReactElement {
  return (
    <TextField {...props}>
      <IconMenu label={`Pick: ${props.label}`} Icon={ChevronDown} align="end">
        <ModelItems {...props} />
      </IconMenu>
    </TextField>
  );
}
