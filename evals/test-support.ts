import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { needs } from '../e2e/kit/system';
import { faultsOf, fillWorkspace } from './attempt';
import type { Attempt, Evidence, Item } from './item';

/** An answer, or more of what an attempt leaves behind. */
export type Outcome = string | (Partial<Attempt> & { files?: Item['files'] });

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'muster-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function evidenceOf(item: Item, outcome: Outcome): Evidence {
  const {
    files,
    answers = [''],
    ...rest
  }: Exclude<Outcome, string> = typeof outcome === 'string' ? { answers: [outcome] } : outcome;
  const workspace = scratchFolder();
  fillWorkspace(workspace, { ...item.files, ...files });
  const counts = { modelCalls: 0, inputTokens: 0, outputTokens: 0, seconds: 0 };
  const nothing = { status: 'completed', warnings: [], steps: [], messages: [], transcript: '' };
  return { ...counts, ...nothing, ...rest, answers, answer: answers.at(-1) ?? '', workspace };
}

export const solves = async (item: Item, outcome: Outcome): Promise<boolean> =>
  (await faultsOf(item, evidenceOf(item, outcome), true)).length === 0;

export const withCode = (text: string, code: string): string => `${text}\n\n\`\`\`python\n${code}\n\`\`\`\n`;

export const sent = (answer: string, via: string, performative: string, ...agents: string[]): Outcome => ({
  answers: [answer],
  messages: agents.map((agent) => ({ from: agent, to: agent, via, performative })),
});

/** For each job: an outcome that is right, and then some that are wrong. */
export function testJudges(items: Item[], outcomes: Record<string, [Outcome, Outcome, ...Outcome[]]>): void {
  test.for(items)('the judge of $id', async (item) => {
    needs('python3');
    const [right = '', ...wrong] = outcomes[item.id] ?? [];
    expect(await faultsOf(item, evidenceOf(item, right), true)).toEqual([]);
    for (const outcome of ['', ...wrong])
      expect(await solves(item, outcome), JSON.stringify(outcome)).toBe(false);
  });
}
