// What an agent's card shows. A picture of the team takes it from here too, so that it shows no more than the canvas.
import { type LucideIcon, Plus, Workflow } from 'lucide-react';
import { skillsOf } from '@domain/team/agents';
import { titleOfSkill } from '@domain/words/skills';
import type { Agent } from '@protocol/team/team';
import { iconOfSkill } from '../../../ui/looks/skill';

const MOST_SKILL_MARKS = 5;

export interface MarkLook {
  Icon: LucideIcon;
  /** Shown only to the pointer. */
  text: string;
  count?: number;
}

export const cardText = ({ description }: Agent): string => description || 'No description yet.';

export function skillMarksOf(agent: Agent): MarkLook[] {
  const names = skillsOf(agent);
  const shown = names.length > MOST_SKILL_MARKS ? names.slice(0, MOST_SKILL_MARKS - 1) : names;
  const rest = names.slice(shown.length);
  const marks = shown.map((name) =>
    name === agent.coordinator
      ? { Icon: Workflow, text: `Coordinated by ${name}` }
      : { Icon: iconOfSkill(name), text: titleOfSkill(name) },
  );
  return rest.length > 0
    ? [...marks, { Icon: Plus, text: rest.map(titleOfSkill).join('\n'), count: rest.length }]
    : marks;
}
