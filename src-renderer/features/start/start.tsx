import { LayoutTemplate, WandSparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import { useTeam } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { showStart, useDialogs } from '../../entities/window/dialogs';
import { IconButton } from '../../ui/controls/button';
import './start.css';
import { Describe } from './describe';
import { Templates } from './templates';

/** The top bar's button, and the dialogs that begin or change a team. */
export function Start(): ReactElement {
  const dialog = useDialogs((store) => store.start);
  const hasAgents = useTeam(({ file, team }) => file !== null && team.agents.length > 0);
  useCommands([
    {
      id: 'team.templates',
      label: 'Templates…',
      group: 'Team',
      Icon: LayoutTemplate,
      words: 'new example gallery',
      run: () => showStart('templates'),
    },
    {
      id: 'team.describe',
      label: 'Describe your team…',
      group: 'Team',
      Icon: WandSparkles,
      words: 'new generate',
      run: () => showStart('describe'),
    },
    {
      id: 'team.change',
      label: 'Describe a change…',
      group: 'Team',
      Icon: WandSparkles,
      disabled: !hasAgents,
      run: () => showStart('change'),
    },
  ]);
  return (
    <>
      {hasAgents && (
        <IconButton label="Describe a change" Icon={WandSparkles} onClick={() => showStart('change')} />
      )}
      {dialog === 'templates' ? (
        <Templates />
      ) : (
        dialog && <Describe key={dialog} changing={dialog === 'change'} />
      )}
    </>
  );
}
