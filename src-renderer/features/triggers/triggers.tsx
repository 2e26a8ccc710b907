import { Plus, Zap } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Notice } from '@protocol/api';
import type { TriggerStatus } from '@protocol/commands/unattended/triggers';
import { api, desktop } from '../../bridge/api';
import { answerOf, useCall, useRechecked } from '../../bridge/use-call';
import { useTeam, useTeamPath } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { closeDialog, showDialog, useIsDialogOpen } from '../../entities/window/dialogs';
import { Button, IconButton } from '../../ui/controls/button';
import { Sheet } from '../../ui/overlays/sheet';
import { Failure, Loading } from '../../ui/states';
import { Access, ModelRow } from './api-access';
import { TriggerEditor } from './editor';
import { History } from './history';
import { TriggerRow } from './trigger-row';
import './triggers.css';

const REST_MS = 200;

/** Another host's firings show in their runs. */
const isStaleAt = (notice: Notice): boolean =>
  notice.type === 'triggers' || (notice.type === 'run' && notice.run.started_by !== undefined);

function TriggerList(): ReactElement {
  const revision = useTeam(({ file }) => `${file?.revision} ${file?.trusted}`);
  const { value, problem } = useCall(
    'trigger.list',
    { team_path: useTeamPath() },
    isStaleAt,
    REST_MS,
    revision,
  );
  const [tries, setTries] = useState(0);
  const http =
    useRechecked(`try ${tries}`, () => answerOf(api.call('http.status', {})), 'triggers')?.value ?? {};
  const [editing, setEditing] = useState<{ status?: TriggerStatus }>();
  if (problem) return <Failure Icon={Zap} title="The triggers cannot be read" problem={problem} />;
  if (!value) return <Loading />;
  const { triggers, history, serves_model } = value;
  const listens = serves_model || triggers.some(({ on, trigger }) => on && trigger.webhook !== undefined);

  return (
    <div className="triggers">
      <section aria-label="Triggers">
        <div className="trigger row">
          <Button Icon={Plus} onClick={() => setEditing({})}>
            Add a trigger…
          </Button>
          <p className="field-note grow">
            {triggers.length === 0 && 'A schedule, a webhook or a new file can run the team. '}
            Triggers run while {desktop ? 'Muster is open or in the tray' : '“muster serve” does'}.
          </p>
        </div>
        <ul>
          {triggers.map((status) => (
            <TriggerRow
              key={status.trigger_id}
              status={status}
              url={http.url}
              onEdit={() => setEditing({ status })}
            />
          ))}
          <ModelRow on={serves_model} url={http.url} />
          {listens && <Access status={http} onChanged={() => setTries(tries + 1)} />}
        </ul>
      </section>
      <section aria-label="History of the triggers">
        <History firings={history} />
      </section>
      {editing && <TriggerEditor {...editing} onClose={() => setEditing(undefined)} />}
    </div>
  );
}

/** What starts the team's runs with nobody at the chat. A team that has triggers gets a button for them. */
export function Triggers(): ReactElement {
  const isOpen = useIsDialogOpen('triggers');
  const hasAny = useTeam(({ team }) => Boolean(team.triggers?.length));
  const run = (): void => showDialog('triggers');
  useCommands([
    {
      id: 'team.triggers',
      label: 'Triggers and API…',
      group: 'Team',
      Icon: Zap,
      words: 'schedule cron webhook watch openai',
      run,
    },
  ]);
  return (
    <>
      {hasAny && <IconButton label="Triggers" Icon={Zap} onClick={run} />}
      {isOpen && (
        <Sheet wide title="Triggers and API" onClose={closeDialog}>
          <TriggerList />
        </Sheet>
      )}
    </>
  );
}
