import {
  BookOpen,
  Bot,
  ChartColumn,
  Code,
  Compass,
  Earth,
  FlaskConical,
  Globe,
  Lightbulb,
  type LucideIcon,
  PenLine,
  Scale,
  Search,
  ShieldCheck,
  User,
  SquareTerminal,
  Users,
} from 'lucide-react';
import { type ReactElement, createElement } from 'react';
import { create } from 'zustand';
import type { RunState } from '@domain/run/run-state';
import { isStandIn, nameOf } from '@domain/team/agents';
import { USER } from '@protocol/hiacp';
import type { Agent } from '@protocol/team/team';
import { type AgentTone, chosenTone, freeTone, tonesOf } from './agent-tones';
import { toned } from './tone';

export const AGENT_ICONS = new Map<string, LucideIcon>([
  ['bot', Bot],
  ['compass', Compass],
  ['search', Search],
  ['code', Code],
  ['pen', PenLine],
  ['shield', ShieldCheck],
  ['book', BookOpen],
  ['chart', ChartColumn],
  ['flask', FlaskConical],
  ['globe', Globe],
  ['idea', Lightbulb],
  ['scale', Scale],
]);

const ICON_BY_ROLE: [RegExp, string][] = [
  [/^pm\d*$|lead|manag|coord|plan/i, 'compass'],
  [/search/i, 'search'],
  [/cod|dev|program/i, 'code'],
  [/writ|edit/i, 'pen'],
  [/review|critic|check/i, 'shield'],
  [/test/i, 'flask'],
  [/analy|data/i, 'chart'],
];

/** The colours of the open team's agents, by id. */
const useTeamTones = create(() => new Map<string, AgentTone>());

export function showTonesOf(agents: Agent[]): void {
  const tones = tonesOf(agents);
  const shown = useTeamTones.getState();
  if (tones.size !== shown.size || [...tones].some(([id, tone]) => shown.get(id) !== tone))
    useTeamTones.setState(tones, true);
}

/** An agent's colour and icon. Where its file gives none that is known, they follow from its id and its team. */
export function useLook(agent: Agent): { tone: AgentTone; icon: string } {
  const { id, icon = '' } = agent;
  const inTeam = useTeamTones((tones) => tones.get(id));
  return {
    tone: chosenTone(agent) ?? inTeam ?? (id === USER ? 'slate' : freeTone(id)),
    icon: AGENT_ICONS.has(icon) ? icon : (ICON_BY_ROLE.find(([role]) => role.test(id))?.[1] ?? 'bot'),
  };
}

export const YOU: Agent = { id: USER, name: 'You' };

/** An agent as it was in this run. A helper's name is cut to its number, since it is shown with its parent. */
export function agentIn(run: RunState | undefined, id: string): Agent {
  const agent = id === USER ? YOU : (run?.agents.get(id) ?? { id });
  return run?.helpers.has(id) ? { ...agent, name: nameOf(agent).replace(/^.* helper /, 'Helper ') } : agent;
}

/** For a node that stands for something else. */
const iconOfNode = (agent: Agent): LucideIcon | undefined =>
  isStandIn(agent) ? Earth : agent.team ? Users : agent.acp && SquareTerminal;

export function Avatar({ agent, large }: { agent: Agent; large?: boolean }): ReactElement {
  const { tone, icon } = useLook(agent);

  return (
    <span className={large ? 'avatar large' : 'avatar'} style={toned(tone)}>
      {createElement(
        agent.id === USER ? User : (!agent.icon && iconOfNode(agent)) || (AGENT_ICONS.get(icon) ?? Bot),
      )}
    </span>
  );
}

export function AgentTag({ agent }: { agent: Agent }): ReactElement {
  return (
    <span className="agent-tag">
      <Avatar agent={agent} />
      <span className="clip">{nameOf(agent)}</span>
    </span>
  );
}
