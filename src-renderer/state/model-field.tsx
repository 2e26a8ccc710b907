import type { InstalledModel } from '@protocol/model';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import { useCall } from '../bridge/use-call';
import { Button } from '../ui/button';
import { TextField } from '../ui/fields';
import { Menu, MenuItem, MenuNote } from '../ui/menu';

type ModelFieldProps = ComponentProps<typeof TextField> & {
  baseUrl: string | undefined;
  capability?: 'completion' | 'embedding';
};

function describe({ size_bytes, capabilities, remote }: InstalledModel): string {
  const size = remote ? 'remote' : `${(size_bytes / 1e9).toFixed(1)} GB`;
  return capabilities.includes('tools') ? `tools · ${size}` : size;
}

function Choices({ baseUrl, capability = 'completion', value, onChange }: ModelFieldProps): ReactElement {
  const { value: list, problem } = useCall('models.list', { base_url: baseUrl });
  if (!list) return <MenuNote>{problem?.message ?? 'Asking the server'}</MenuNote>;
  // An older server names no capabilities.
  const models = list.models.filter(
    ({ capabilities }) => capabilities.length === 0 || capabilities.includes(capability),
  );
  return (
    <>
      <MenuNote>
        {models.length > 0 ? `On ${list.base_url}` : `No such model is on ${list.base_url}.`}
      </MenuNote>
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
  const trigger = (
    <Button look="quiet" className="icon" Icon={ChevronDown} aria-label={`Pick: ${props.label}`} />
  );
  return (
    <TextField {...props}>
      <Menu trigger={trigger} align="end">
        <Choices {...props} />
      </Menu>
    </TextField>
  );
}
