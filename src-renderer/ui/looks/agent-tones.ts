import type { Agent } from '@protocol/team/team';
import { TONES, type Tone } from './tone';

export type AgentTone = Tone | `#${string}`;

/** Red means failure and slate the user, so no agent gets them unasked. */
const DERIVED_TONES = TONES.filter((tone) => tone !== 'red' && tone !== 'slate');

const isHex = (color: string): color is `#${string}` => /^#(?:[\da-f]{3}){1,2}$/i.test(color);

export function chosenTone({ color = '' }: Agent): AgentTone | undefined {
  return isHex(color) ? color : TONES.find((tone) => tone === color.toLowerCase());
}

/** The colour that follows from an id, or the next one that is used least. */
export function freeTone(id: string, uses = new Map<AgentTone, number>()): Tone {
  const hash = Array.from(id).reduce((sum, letter) => (sum * 37 + letter.charCodeAt(0)) >>> 0, 0);
  const first = hash % DERIVED_TONES.length;
  return [...DERIVED_TONES.slice(first), ...DERIVED_TONES.slice(0, first)].reduce((best, tone) =>
    (uses.get(tone) ?? 0) < (uses.get(best) ?? 0) ? tone : best,
  );
}

/** Each agent's colour. One that is not chosen repeats another only when all are in use. */
export function tonesOf(agents: Agent[]): Map<string, AgentTone> {
  const tones = new Map<string, AgentTone>();
  const uses = new Map<AgentTone, number>();
  for (const agent of [...agents.filter(chosenTone), ...agents.filter((one) => !chosenTone(one))]) {
    const tone = chosenTone(agent) ?? freeTone(agent.id, uses);
    tones.set(agent.id, tone);
    uses.set(tone, (uses.get(tone) ?? 0) + 1);
  }
  return tones;
}
