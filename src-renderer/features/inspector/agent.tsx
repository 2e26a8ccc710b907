import { BookmarkPlus, MessageCircle } from 'lucide-react';
import type { ReactElement } from 'react';
import { hasAbility } from '@domain/team/agents';
import { checkTeam } from '@domain/team/check';
import { mergeModel } from '@domain/team/model-layers';
import { ABILITIES, Agent, type ModelSettings, type Team } from '@protocol/team/team';
import { talkTo } from '../../state/chat';
import { ModelField } from '../../state/model-field';
import { shortName } from '../../state/models';
import { saveOwnAgents } from '../../state/own-agents';
import { useSettings } from '../../state/settings';
import { editTeam } from '../../state/team';
import { changeAgent, patched, unlessEmpty } from '../../state/team-edits';
import { attempt } from '../../state/toasts';
import { IconButton } from '../../ui/button';
import { CheckField, NumberField, SelectField, TextField } from '../../ui/fields';
import { ABILITY_LOOKS } from '../../ui/patterns';
import { Callout } from '../../ui/states';
import { AgentEdges } from './agent-edges';
import { AgentLog } from './agent-log';
import { AgentOffer } from './agent-offer';
import { AgentSkills } from './agent-skills';
import { Appearance } from './appearance';
import { Connection } from './connection';
import { MakeLead, NameAndDescription, NodeTitle } from './node-parts';
import { Section } from './section';

const TOOL_MODES = [
  ['auto', 'Automatic'],
  ['native', 'Native tool calls'],
  ['constrained', 'Constrained, for any model'],
] as const;

const REACHES = [
  ['edges', 'Those it has an edge to'],
  ['registry', 'Any agent that it finds'],
] as const;

export function AgentInspector({ team, agent }: { team: Team; agent: Agent }): ReactElement {
  const { id } = agent;
  const defaults = useSettings((store) => store.default_model);
  const inherited = mergeModel(defaults, team.model);
  const change = (values: Partial<Agent>): void => editTeam((now) => changeAgent(now, id, values));
  const changeModel = (values: Partial<ModelSettings>): void =>
    change({ model: unlessEmpty(patched(agent.model ?? {}, values)) });

  return (
    <div className="inspector">
      <div className="inspector-head stack">
        <NodeTitle agent={agent} deleteLabel="Delete agent">
          <IconButton label="Chat with this agent" Icon={MessageCircle} onClick={() => talkTo(id)} />
        </NodeTitle>
        {checkTeam(team)
          .filter(({ agent_id }) => agent_id === id)
          .map(({ message, severity }) => (
            <Callout key={message} message={message} tone={severity === 'warning' ? 'amber' : 'red'} />
          ))}
        <div className="row">
          <MakeLead className="grow" team={team} id={id} />
          <IconButton
            label="Save to your agents"
            Icon={BookmarkPlus}
            onClick={() => void attempt(saveOwnAgents([id]))}
          />
        </div>
        <NameAndDescription agent={agent} onChange={change} />
        <TextField
          label="Instructions"
          multiline
          placeholder="What only its own model is told"
          note={agent.remote ? 'Used if its own folder gives none.' : undefined}
          value={agent.instructions}
          onChange={(instructions) => change({ instructions })}
        />
        {!agent.remote && (
          <>
            <ModelField
              label="Model"
              server={mergeModel(defaults, team.model, agent.model)}
              placeholder={shortName(inherited.name ?? "The team's default")}
              value={agent.model?.name}
              onChange={(name) => changeModel({ name })}
            />
            <SelectField
              label="Tool mode"
              placeholder="The team's default"
              options={TOOL_MODES}
              value={agent.model?.tool_mode}
              onChange={(tool_mode) => changeModel({ tool_mode })}
            />
          </>
        )}
      </div>
      {agent.remote ? (
        <Connection agent={agent} />
      ) : (
        <Section title="Skills">
          <AgentSkills agent={agent} />
        </Section>
      )}
      <Section title="Edges">
        <AgentEdges team={team} id={id} />
      </Section>
      <Section title="Teamwork">
        {ABILITIES.filter((ability) => !agent.remote || ability !== 'helpers').map((ability) => (
          <CheckField
            key={ability}
            label={ABILITY_LOOKS[ability].label}
            note={ABILITY_LOOKS[ability].note}
            checked={hasAbility(agent, ability)}
            onChange={(on) =>
              change({
                abilities: unlessEmpty(
                  ABILITIES.filter((one) => (one === ability ? on : hasAbility(agent, one))),
                ),
              })
            }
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
            change({
              subscribes: unlessEmpty(
                text
                  .split(',')
                  .map((topic) => topic.trim())
                  .filter(Boolean),
              ),
            })
          }
        />
        {!agent.remote && (
          <NumberField
            label="Replicas"
            note="Processes that share its tasks by load."
            placeholder="1"
            schema={Agent.shape.replicas}
            value={agent.replicas}
            onChange={(replicas) => change({ replicas })}
          />
        )}
      </Section>
      <Section title="For other teams">
        <AgentOffer agent={agent} onChange={change} />
      </Section>
      <Section title="Appearance" folded>
        <Appearance agent={agent} onChange={change} />
      </Section>
      <Section title="Log" folded>
        <AgentLog agentId={id} />
      </Section>
    </div>
  );
}
