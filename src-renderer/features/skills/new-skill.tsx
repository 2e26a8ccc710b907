import { type ReactElement, useState } from 'react';
import type { Input } from '@protocol/api';
import { api } from '../../bridge/api';
import { useLibrary } from '../../entities/team/skills';
import { openSkill } from '../../entities/window/dialogs';
import { SelectField, TextField } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';

type Kind = Input<'skill.create'>['kind'];

const KINDS = [
  ['typescript', 'TypeScript'],
  ['python', 'Python'],
  ['skill_md', 'Instructions (SKILL.md)'],
] as const;

const NOTES: Record<Kind, string> = {
  typescript: 'Code that needs no build step.',
  python: 'A Hermes-style class. It needs Python on this machine.',
  skill_md: 'Know-how that the model reads when it needs it. Nothing is run.',
};

export function NewSkill({ onClose }: { onClose: () => void }): ReactElement {
  const [name = '', setName] = useState<string>();
  const [kind, setKind] = useState<Kind>('typescript');
  const { local } = useLibrary();

  async function create(): Promise<void> {
    const { path } = await api.call('skill.create', { kind, name });
    openSkill({ name, path });
  }

  return (
    <Dialog
      title="New skill"
      description="It begins as a small example that works. Every team can use it."
      action={{ label: 'Create', disabled: name === '', run: create }}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder="count_words"
        note={local && `Its file goes in ${local.folder}`}
        value={name}
        onChange={setName}
      />
      <SelectField
        label="Kind"
        options={KINDS}
        note={NOTES[kind]}
        value={kind}
        onChange={(chosen = 'typescript') => setKind(chosen)}
      />
    </Dialog>
  );
}
