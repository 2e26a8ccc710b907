// MBPP, by Austin et al. (CC BY 4.0), in MultiPL-E's wording, through the test-first team.
import { z } from 'zod';
import { filePasses } from '../checks';
import type { Item } from '../item';

const Row = z.object({ id: z.string(), task: z.string(), example: z.string(), hidden: z.array(z.string()) });

export function mbppItem(row: unknown): Item {
  const { id, task, example, hidden } = Row.parse(row);
  const codeFile = 'solution.py';
  return {
    id,
    team: 'test-first',
    turns: [`${task}\n${example}`],
    codeFile,
    checks: [filePasses(codeFile, [example, ...hidden])],
  };
}
