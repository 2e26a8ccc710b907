import { SlidersHorizontal } from 'lucide-react';
import type { ReactElement } from 'react';
import { shortName } from '@domain/providers';
import { hasOwnModel } from '@domain/team/agents';
import { ModelItems } from '../../../entities/settings/model-field';
import { useSettings } from '../../../entities/settings/store';
import { changeTeam, editAgent } from '../../../entities/team/actions';
import { modelOf, useModelFaults } from '../../../entities/team/model-faults';
import { useTeam } from '../../../entities/team/store';
import { showSettings } from '../../../entities/window/dialogs';
import { ChoiceMenu, MenuItem, MenuLine } from '../../../ui/overlays/menu';
import { useReceiver } from './receiver';

/** The model of the agent that the user talks to. A choice goes to the team, unless that agent has a model of its own. */
export function ModelMenu(): ReactElement | null {
  const { team, file } = useTeam();
  const agent = useReceiver();
  const defaults = useSettings((store) => store.default_model);
  const found = useModelFaults((store) => store.found);
  // An untrusted team chooses no server for Muster to call.
  if (!agent || !file?.trusted || hasOwnModel(agent) || agent.team || agent.coordinator) return null;
  const server = modelOf(agent.id, defaults, team);
  const name = server.name ?? found;
  const label = name === undefined ? 'No model' : shortName(name);
  function choose(chosen: string | undefined): void {
    const { name: own, provider, base_url } = agent?.model ?? {};
    if (agent && (own ?? provider ?? base_url))
      editAgent(agent.id, { model: { ...agent.model, name: chosen } });
    else changeTeam({ model: { ...team.model, name: chosen } });
  }
  return (
    <ChoiceMenu label="Model" chosen={label} className="chat-model" title={name}>
      <ModelItems server={server} value={name} onChange={choose} />
      <MenuLine />
      <MenuItem
        icon={<SlidersHorizontal />}
        label="Model settings…"
        onSelect={() => showSettings('models')}
      />
    </ChoiceMenu>
  );
}
