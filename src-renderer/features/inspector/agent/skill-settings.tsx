import { KeyRound, Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import { z } from 'zod';
import { isSecretReference, secretReference } from '@domain/secrets/names';
import type { SettingInfo, SkillInfo } from '@protocol/team/skill';
import type { Agent } from '@protocol/team/team';
import { useSecrets } from '../../../entities/settings/store';
import { patched } from '../../../entities/team/edits';
import { type SkillSettings, setSkillSettings } from '../../../entities/team/skill-actions';
import { showSettings } from '../../../entities/window/dialogs';
import { CheckField, SelectField, TextField } from '../../../ui/controls/fields';
import { IconMenu, MenuItem, MenuLine, MenuNote } from '../../../ui/overlays/menu';

interface SettingProps {
  label: string;
  info: SettingInfo;
  value: SkillSettings[string] | undefined;
  onChange: (value: SkillSettings[string] | undefined) => void;
}

const REFERENCES = '${secret:NAME} or ${env:NAME}';

const isNumber = (text: string): boolean => z.number().safeParse(Number(text)).success;

function StoredSecrets({ value, onChange }: SettingProps): ReactElement {
  const { value: list, problem } = useSecrets();
  const note = (problem ?? list?.problem)?.message;
  return (
    <>
      <MenuNote>
        {note ?? (list?.names.length === 0 ? 'No secret is stored yet.' : 'Stored secrets')}
      </MenuNote>
      {list?.names.map((name) => (
        <MenuItem
          key={name}
          icon={<KeyRound />}
          label={name}
          current={value === secretReference(name)}
          onSelect={() => onChange(secretReference(name))}
        />
      ))}
      <MenuLine />
      <MenuItem icon={<Settings />} label="Manage secrets…" onSelect={() => showSettings('secrets')} />
    </>
  );
}

function Setting(props: SettingProps): ReactElement {
  const { label, info, value, onChange } = props;
  const shared = {
    label,
    note: info.description,
    value: value?.toString(),
    placeholder: info.default?.toString(),
  };
  if (info.secret) {
    return (
      <TextField
        {...shared}
        placeholder="${secret:NAME}"
        check={(text) =>
          text.trim() === '' || isSecretReference(text)
            ? undefined
            : `Give ${REFERENCES}, not the key itself.`
        }
        onChange={onChange}
      >
        <IconMenu label={`Pick: ${label}`} Icon={KeyRound} align="end">
          <StoredSecrets {...props} />
        </IconMenu>
      </TextField>
    );
  }
  if (info.type === 'boolean') {
    const usual = info.default === true;
    return (
      <CheckField
        label={label}
        note={info.description}
        checked={String(value ?? usual) === 'true'}
        onChange={(on) => onChange(on === usual ? undefined : on)}
      />
    );
  }
  if (info.options) {
    return (
      <SelectField
        {...shared}
        placeholder={info.default === undefined ? 'Not set' : `Default (${info.default})`}
        options={info.options.map((option) => [option, option] as const)}
        onChange={onChange}
      />
    );
  }
  if (info.type === 'string') return <TextField {...shared} onChange={onChange} />;
  return (
    <TextField
      {...shared}
      check={(text) => (isNumber(text) ? undefined : 'Type a number.')}
      onChange={(text) => onChange(text === undefined ? undefined : Number(text))}
    />
  );
}

/** A skill's settings for one agent. Only what differs from the defaults is stored. */
export function SkillSettingFields({ agent, skill }: { agent: Agent; skill: SkillInfo }): ReactElement[] {
  const settings = agent.skill_settings?.[skill.name] ?? {};
  return Object.entries(skill.settings).map(([key, info]) => (
    <Setting
      key={key}
      label={key}
      info={info}
      value={settings[key]}
      onChange={(value) => setSkillSettings(agent.id, skill.name, patched(settings, { [key]: value }))}
    />
  ));
}
