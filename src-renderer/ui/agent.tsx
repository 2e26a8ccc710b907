import { USER } from '@protocol/hiacp';
import type { RunState } from '@protocol/run-state';
import { type Agent, nameOf } from '@protocol/team';
import {
  BookOpen,
  Bot,
  ChartColumn,
  Code,
  Compass,
  FlaskConical,
  Globe,
  Lightbulb,
  type LucideIcon,
  PenLine,
  Scale,
  Search,
  ShieldCheck,
  User,
} from 'lucide-react';
import { type ReactElement, createElement } from 'react';
import { TONES, type Tone, toned } from './tone';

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

/** Red means failure and slate the user, so no agent gets them unasked. */
const DERIVED_TONES = TONES.filter((tone) => tone !== 'red' && tone !== 'slate');

const ICON_BY_ROLE: [RegExp, string][] = [
  [/^pm\d*$|lead|manag|coord|plan/i, 'compass'],
  [/search/i, 'search'],
  [/cod|dev|program/i, 'code'],
  [/writ|edit/i, 'pen'],
  [/review|critic|check/i, 'shield'],
  [/test/i, 'flask'],
  [/analy|data/i, 'chart'],
];

const isHex = (color: string): color is `#${string}` => /^#(?:[\da-f]{3}){1,2}$/i.test(color);

/** An agent's colour and icon. Where its file gives none that is known, they follow from its id alone. */
export function lookOf({ id, color = '', icon = '' }: Agent): { tone: Tone | `#${string}`; icon: string } {
  const hash = Array.from(id).reduce((sum, letter) => (sum * 37 + letter.charCodeAt(0)) >>> 0, 0);
  const derived = id === USER ? undefined : DERIVED_TONES[hash % DERIVED_TONES.length];
  return {
    tone: isHex(color) ? color : (TONES.find((tone) => tone === color.toLowerCase()) ?? derived ?? 'slate'),
    icon: AGENT_ICONS.has(icon) ? icon : (ICON_BY_ROLE.find(([role]) => role.test(id))?.[1] ?? 'bot'),
  };
}

export const YOU: Agent = { id: USER, name: 'You' };

/** An agent as it was in this run. A helper's name is cut to its number, since it is shown with its parent. */
export function agentIn(run: RunState | undefined, id: string): Agent {
  const agent = id === USER ? YOU : (run?.agents.get(id) ?? { id });
  return run?.helpers.has(id) ? { ...agent, name: nameOf(agent).replace(/^.* helper /, 'Helper ') } : agent;
}

export function Avatar({ agent, large }: { agent: Agent; large?: boolean }): ReactElement {
  const { tone, icon } = lookOf(agent);

  return (
    <span className={large ? 'avatar large' : 'avatar'} style={toned(tone)}>
      {createElement(agent.id === USER ? User : (AGENT_ICONS.get(icon) ?? Bot))}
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
