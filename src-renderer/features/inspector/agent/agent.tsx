import type { ReactElement } from 'react';
import { abilitiesOf } from '@domain/team/agents';
import { ABILITIES, Agent } from '@protocol/team/team';
import { editAgent } from '../../../entities/team/actions';
import { unlessEmpty } from '../../../entities/team/edits';
import { CheckField, NumberField, SelectField, TextField } from '../../../ui/controls/fields';
import { ABILITY_LOOKS } from '../../../ui/looks/patterns';
import { Section } from '../section';
import { AgentEdges } from './agent-edges';
import { AgentLog } from './agent-log';
import { AgentModel, ToolMode } from './agent-model';
import { AgentOffer } from './agent-offer';
import { AgentOutput } from './agent-output';
import { AgentSkills, SkillUse } from './agent-skills';
import { Appearance } from './appearance';
import { Connection } from './connection';
import { AgentTitle, LeadAndSave, NameAndDescription, type NodeProps, agentFields } from './node-parts';

const REACHES = [
  ['edges', 'Those it has an edge to'],
  ['registry', 'Any agent that it finds'],
] as const;

export function AgentInspector({ team, agent }: NodeProps): ReactElement {
  const { id } = agent;
  const field = agentFields(agent);
  const change = (values: Partial<Agent>): void => editAgent(id, values);
  return (
    <div className="inspector of-agent">
      <div className="inspector-head stack">
        <AgentTitle team={team} agent={agent} />
        <TextField
          label="Instructions"
          multiline
          placeholder="What only its own model is told"
          note={agent.remote ? 'Used if its own folder gives none.' : undefined}
          {...field('instructions')}
        />
        {!agent.remote && (
          <>
            <AgentSkills agent={agent} />
            <AgentModel team={team} agent={agent} />
          </>
        )}
        <NameAndDescription agent={agent} />
        <LeadAndSave team={team} agent={agent} />
      </div>
      {agent.remote && <Connection agent={agent} />}
      <AgentOutput agent={agent} />
      <AgentEdges team={team} agent={agent} />
      <Section title="Teamwork" folded>
        {ABILITIES.filter(
          (ability) => !agent.remote || !['helpers', 'project', 'memory'].includes(ability),
        ).map((ability) => (
          <CheckField
            key={ability}
            label={ABILITY_LOOKS[ability].label}
            note={ABILITY_LOOKS[ability].note}
            checked={abilitiesOf(team, agent).includes(ability)}
            onChange={(on) => {
              const had = abilitiesOf(team, agent);
              const abilities = ABILITIES.filter((one) => (one === ability ? on : had.includes(one)));
              const usual = abilitiesOf(team, { ...agent, abilities: undefined });
              change({ abilities: abilities.join() === usual.join() ? undefined : abilities });
            }}
          />
        ))}
        <SelectField
          label="May ask"
          options={REACHES}
          value={agent.reach ?? 'edges'}
          onChange={(reach) => change({ reach: reach === 'edges' ? undefined : reach })}
        />
        <TextField
          label="Subscribes to"
          placeholder="Topics, with commas between"
          value={agent.subscribes?.join(', ')}
          onChange={(text = '') =>
            change({ subscribes: unlessEmpty(text.split(',').flatMap((topic) => topic.trim() || [])) })
          }
        />
        {!agent.remote && (
          <NumberField
            label="Replicas"
            note="Processes that share its tasks by load."
            placeholder="1"
            schema={Agent.shape.replicas}
            {...field('replicas')}
          />
        )}
      </Section>
      {!agent.remote && (
        <Section title="How it works" folded>
          <SkillUse agent={agent} />
          <ToolMode agent={agent} />
        </Section>
      )}
      <AgentOffer agent={agent} />
      <Appearance agent={agent} />
      <Section title="Log" folded>
        <AgentLog agentId={id} />
      </Section>
    </div>
  );
}
