import { type ReactElement, useState } from 'react';
import { faultOfTrigger } from '@domain/features/triggers/check';
import { describeTrigger, kindOf, sourceOf } from '@domain/features/triggers/kinds';
import { timesAfter } from '@domain/features/triggers/schedule';
import type { TriggerStatus } from '@protocol/commands/unattended/triggers';
import type { Trigger, TriggerKind } from '@protocol/team/trigger';
import { patched } from '../../entities/team/edits';
import { useTeam } from '../../entities/team/store';
import { PlainField, SelectField } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';
import { Callout } from '../../ui/states';
import { useNow } from '../../ui/use-now';
import { saveTrigger } from './actions';
import { listTimes } from './looks';

const KINDS = [
  ['schedule', 'On a schedule'],
  ['webhook', 'When a program calls a webhook'],
  ['folder', 'When a new file is in a folder'],
] as const;

const USUAL = ['0 8 * * *', '0 8 * * 1-5', '0 8 * * 1', '0 * * * *', '*/15 * * * *'].map(
  (schedule) => [schedule, describeTrigger({ schedule, prompt: '' })] as const,
);

const WORDS: Record<TriggerKind, { label: string; note: string; fields: string; example: string }> = {
  schedule: {
    label: 'Cron pattern',
    note: 'Minute, hour, day, month, weekday.',
    fields: '{now} is the time, and {since} that of the last run that completed.',
    example: 'Sum up what has changed since {since}.',
  },
  webhook: {
    label: 'Name',
    note: 'Its address ends in /hooks/NAME.',
    fields: '{subject} is that field of the body, and {body} all of it.',
    example: 'Answer this ticket: {body}',
  },
  folder: {
    label: 'Files',
    note: 'A folder or a glob in the workspace, such as inbox/*.pdf.',
    fields: '{path} is the new file. To read it, an agent needs a skill that reads files.',
    example: 'Read {path} and sum it up.',
  },
};

export function TriggerEditor({
  status,
  onClose,
}: {
  status?: TriggerStatus;
  onClose: () => void;
}): ReactElement {
  const team = useTeam((store) => store.team);
  const old = status?.trigger;
  const [kind, setKind] = useState(old ? kindOf(old) : 'schedule');
  const [sources, setSources] = useState({
    schedule: '0 8 * * *',
    webhook: 'new',
    folder: 'inbox/*',
    ...(old && { [kindOf(old)]: sourceOf(old) }),
  });
  const [timezone, setTimezone] = useState(old?.timezone ?? '');
  const [prompt, setPrompt] = useState(old?.prompt ?? '');
  const now = useNow(10_000);

  const index = status?.index ?? team.triggers?.length ?? 0;
  const setSource = (text: string): void => setSources({ ...sources, [kind]: text });
  const source = { schedule: undefined, webhook: undefined, folder: undefined, [kind]: sources[kind].trim() };
  const trigger: Trigger = patched<Trigger>(
    { [kind]: '', prompt, ...old },
    { ...source, timezone: (kind === 'schedule' && timezone.trim()) || undefined, prompt: prompt.trim() },
  );
  const [, fault] = faultOfTrigger(team, { ...trigger, prompt: trigger.prompt || '.' }, index) ?? [];
  const words = WORDS[kind];

  return (
    <Dialog
      title={old ? 'Edit the trigger' : 'Add a trigger'}
      description="It gives the team this prompt, in a new chat each time, once you have switched it on."
      action={{
        label: 'Save',
        disabled: fault !== undefined || !trigger.prompt,
        run: () => saveTrigger(index, trigger, status?.on ?? false),
      }}
      onClose={onClose}
    >
      <SelectField
        label="Run the team"
        options={KINDS}
        value={kind}
        onChange={(one) => setKind(one ?? kind)}
      />
      {kind === 'schedule' && (
        <SelectField
          label="When"
          placeholder="As the pattern says"
          options={USUAL}
          value={USUAL.find(([pattern]) => pattern === sources.schedule)?.[0]}
          onChange={(pattern) => setSource(pattern ?? '')}
        />
      )}
      <div className={kind === 'schedule' ? 'field-pair' : undefined}>
        <PlainField label={words.label} note={words.note} value={sources[kind]} onText={setSource} />
        {kind === 'schedule' && (
          <PlainField
            label="Time zone"
            placeholder={Intl.DateTimeFormat().resolvedOptions().timeZone}
            note="By default this machine's."
            value={timezone}
            onText={setTimezone}
          />
        )}
      </div>
      <PlainField
        multiline
        label="Prompt"
        placeholder={words.example}
        note={words.fields}
        value={prompt}
        onText={setPrompt}
      />
      {fault && <Callout tone="amber" message={fault} />}
      {!fault && kind === 'schedule' && (
        <output className="field-note">Next: {listTimes(timesAfter(trigger, now, 3))}</output>
      )}
    </Dialog>
  );
}
