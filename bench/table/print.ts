// Collects the rows that the benchmarks add, and prints them as the table of docs/benchmarks.md.
//
// Contenders take turns. `PROFILE=FOLDER` also saves a CPU profile of the engine and each agent.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

export interface Row {
  measure: string;
  muster: string;
  /** What Muster is compared with, and its figure. */
  against?: string;
  ratio?: number;
  target: string;
  met: boolean;
}

declare module 'vitest' {
  interface ProvidedContext {
    rowsFile: string;
  }
}

function tableOf(rows: Row[]): string {
  const head = ['Measure', 'Muster', 'Compared with', 'Ratio', 'Target', 'Result'];
  const body = rows.map(({ measure, muster, against = '', ratio, target, met }) => [
    measure,
    muster,
    against,
    ratio?.toFixed(2) ?? '',
    target,
    met ? 'met' : '**missed**',
  ]);
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column]!.length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}

export default function setup(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'));
  const file = join(folder, 'rows.jsonl');
  writeFileSync(file, '');
  project.provide('rowsFile', file);
  return () => {
    const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
    rmSync(folder, { recursive: true });
    if (lines.length === 0) return;
    const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
    console.log(
      `\n${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, Node ${process.version}\n`,
    );
    console.log(tableOf(lines.map((line) => JSON.parse(line) as Row)));
  };
}
