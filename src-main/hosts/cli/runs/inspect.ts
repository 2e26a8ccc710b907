// `muster search` and `muster diagnose`.
import type { Command } from 'commander';
import { fineDuration } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import { type WithEngine, withApi } from '../host';
import { type JsonOption, commandOnRun, wholeNumber } from '../options';
import { EXIT, indent, oneLine, print, printJson, printTable, tell } from '../output';
import { findRun } from './lookup';

interface SearchOptions {
  run?: string;
  limit?: number;
  json?: boolean;
}

async function search(api: Api, text: string, { run, limit, json }: SearchOptions): Promise<void> {
  const run_id = run === undefined ? undefined : (await findRun(api, run)).run_id;
  const { hits, more } = await api.call('trace.search', { text, run_id, limit });
  if (json) printJson(hits);
  else if (hits.length === 0) tell('Nothing was found.');
  else {
    const rows = hits.map((hit) => [
      hit.run_id,
      String(hit.seq),
      oneLine([hit.from, hit.to].filter(Boolean).join(' → '), 32),
      hit.kind === 'message' ? hit.act : hit.kind,
      oneLine(hit.around.join(''), 100),
    ]);
    printTable([['RUN', 'EVENT', 'WHO', 'WHAT', 'TEXT'], ...rows]);
  }
  if (more) tell(`These are the first ${hits.length}. Raise --limit for more.`);
  if (hits.length === 0) process.exitCode = EXIT.failed;
}

async function diagnose(api: Api, wanted: string, { json }: JsonOption): Promise<void> {
  const { run_id } = await findRun(api, wanted);
  const { findings, time } = await api.call('trace.diagnose', { run_id });
  if (json) return printJson({ run_id, findings, time });
  if (findings.length === 0) print('Nothing went wrong.\n');
  for (const { level, text, hint, evidence } of findings) {
    print(`${level === 'problem' ? 'Problem' : 'Note'}: ${text}`);
    const lines = [...(hint ? [hint] : []), ...evidence.map(({ seq, label }) => `event ${seq}: ${label}`)];
    print(lines.map((line) => `${indent(line)}\n`).join(''));
  }
  print(time.text);
  printTable(
    time.shares.map(({ label, milliseconds }) => ['  ', fineDuration(milliseconds).padStart(8), label]),
  );
}

export function addInspectCommands(program: Command, withEngine: WithEngine): void {
  program
    .command('search')
    .description('find text in what agents said and did, in all runs or in one')
    .argument('<text>', 'the text, in any case')
    .option('--run <run>', 'search this run alone')
    .option('--limit <count>', 'the most matches to print (default: 100)', wholeNumber(1))
    .option('--json', 'print a JSON array')
    .action(withApi(withEngine, search));

  commandOnRun(program, 'diagnose', 'say what went wrong in a run, and where its time went')
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, diagnose));
}
