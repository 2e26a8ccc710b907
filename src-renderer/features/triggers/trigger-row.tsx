import { Ellipsis, Pencil, Play, Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeTrigger, kindOf, sourceOf } from '@domain/features/triggers/kinds';
import type { TriggerStatus } from '@protocol/commands/unattended/triggers';
import { api } from '../../bridge/api';
import { teamPath } from '../../entities/team/store';
import { Button, CopyLine } from '../../ui/controls/button';
import { Switch } from '../../ui/controls/switch';
import { IconMenu, MenuItem } from '../../ui/overlays/menu';
import { Callout } from '../../ui/states';
import { oneLine } from '../../ui/text/format';
import { removeTrigger, runNow, switchTrigger } from './actions';
import { KIND_ICONS, listTimes } from './looks';

interface RowProps {
  status: TriggerStatus;
  /** Where the app listens. */
  url?: string;
  onEdit: () => void;
}

export function TriggerRow({ status, url, onEdit }: RowProps): ReactElement {
  const { trigger, trigger_id, on, changed, hosted, paused, fault, next, waiting } = status;
  const [kind, title] = [kindOf(trigger), describeTrigger(trigger)];
  const Icon = KIND_ICONS[kind];
  const notes = [
    hosted && 'Run by muster host',
    waiting > 0 && `${waiting.toLocaleString('en')} waiting`,
    next.length > 0 && !paused && `${on || hosted ? 'Next' : 'Once on'}: ${listTimes(next)}`,
  ].filter(Boolean);
  return (
    <li className="trigger">
      <div className="row">
        <Icon />
        <strong className="grow clip" title={title}>
          {title}
        </strong>
        <Switch label={title} on={on} onChange={(wanted) => switchTrigger(status, wanted)} />
        <IconMenu label={`Actions: ${title}`} Icon={Ellipsis} align="end">
          {kind === 'schedule' && (
            <MenuItem icon={<Play />} label="Run now" onSelect={() => runNow(status)} />
          )}
          <MenuItem icon={<Pencil />} label="Edit…" onSelect={onEdit} />
          <MenuItem icon={<Trash />} label="Remove" onSelect={() => removeTrigger(status)} />
        </IconMenu>
      </div>
      <p className="clip" title={trigger.prompt}>
        {oneLine(trigger.prompt)}
      </p>
      {notes.length > 0 && <p className="field-note">{notes.join(' · ')}</p>}
      {on && url && kind === 'webhook' && (
        <CopyLine clip label="Copy the webhook's address" text={`${url}/hooks/${sourceOf(trigger)}`} />
      )}
      {changed && <Callout tone="amber" message="It is off, since it was changed outside this form." />}
      {fault && <Callout {...fault} />}
      {paused && (
        <Callout {...paused}>
          <Button onClick={() => api.call('trigger.resume', { team_path: teamPath(), trigger_id })}>
            Resume
          </Button>
        </Callout>
      )}
    </li>
  );
}
