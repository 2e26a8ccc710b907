import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import type { Agent } from '@protocol/team/team';
import { PRESET_DRAG, addPreset } from '../../entities/team/actions';
import { ownKey, removeOwnAgent, useOwnAgents } from '../../entities/team/own-agents';
import { BLANK_AGENT, PRESETS, presetName } from '../../entities/team/presets';
import { showAdding, showNetworkDialog } from '../../entities/window/dialogs';
import { IconButton } from '../../ui/controls/button';
import { Card } from './card';
import { CodingAgents } from './coding-agents';
import { Subteams } from './subteams';
import './palette.css';

function Preset({ agent, own }: { agent: Agent; own?: boolean }): ReactElement {
  const [key, name] = [own ? ownKey(agent) : agent.id, presetName(agent)];
  return (
    <Card
      agent={agent}
      name={name}
      text={agent === BLANK_AGENT ? 'Give it a role of your own.' : agent.description}
      aria-label={own ? `Add your ${name}` : `Add ${name}`}
      dragged={[PRESET_DRAG, key]}
      onClick={() => addPreset(key)}
    />
  );
}

export function Palette(): ReactElement {
  const own = useOwnAgents();
  return (
    <div className="palette stack">
      <p className="faint">Drag onto the canvas, or click to add.</p>
      {own.length > 0 && <h2>Your agents</h2>}
      {own.map((agent) => (
        <div key={ownKey(agent)} className="own-agent row">
          <Preset agent={agent} own />
          <IconButton
            label={`Remove ${nameOf(agent)} from your agents`}
            Icon={X}
            onClick={() => removeOwnAgent(agent)}
          />
        </div>
      ))}
      {own.length > 0 && <h2>Built in</h2>}
      {PRESETS.map((preset) => (
        <Preset key={preset.id} agent={preset} />
      ))}
      <Card
        agent={{ id: 'elsewhere', icon: 'globe', color: 'slate' }}
        name="On another machine"
        text="Invite an agent that runs elsewhere."
        aria-label="Invite an agent on another machine"
        onClick={() => showNetworkDialog({ type: 'invite' })}
      />
      <Card
        agent={{ id: 'outside', stands_for: 'anyone', color: 'slate' }}
        name="Outside agent"
        text="By its A2A address, or from another team."
        aria-label="Add an outside agent"
        onClick={() => showAdding({ what: 'agent' })}
      />
      <CodingAgents cardOf={(agent) => <Preset key={agent.id} agent={agent} />} />
      <Subteams />
    </div>
  );
}
