// GSM8K, by Cobbe et al. (openai/grade-school-math, MIT), through the starter team.
import { z } from 'zod';
import type { Item } from '../item';

const Row = z.object({ id: z.string(), question: z.string(), answer: z.string() });

export function gsm8kItem(row: unknown): Item {
  const { id, question, answer: wanted } = Row.parse(row);
  return {
    id,
    team: 'research',
    turns: [question],
    checks: [
      ({ answer }) => {
        const last = answer
          .replace(/(?<=\d)(,|\{,\})(?=\d{3})/g, '')
          .match(/(?<![\d)] ?)-\d+(\.\d+)?|\d+(\.\d+)?/g)
          ?.at(-1);
        return Number(last) === Number(wanted) ? undefined : `The last number is ${last}, not ${wanted}.`;
      },
    ],
  };
}
