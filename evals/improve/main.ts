// `npm run eval:improve -- MODEL FOLDER [TEAM...]`. evals/README.md describes it.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { program } from 'commander';
import Papa from 'papaparse';
import { stringify } from 'yaml';
import { tallyInWords } from '../../src-main/domain/scores/words';
import type { Improvement } from '../../src-main/protocol/views/improvement';
import { FLAWED } from './teams';

function evaluate(model: string, out: string, names: string[], { cli }: { cli: string }): void {
  const muster = (...args: string[]): string =>
    spawnSync(process.execPath, [resolve(cli), ...args], {
      cwd: out,
      env: { ...process.env, MUSTER_HOME: resolve(out, 'home') },
      stdio: ['ignore', 'pipe', 'inherit'],
      encoding: 'utf8',
    }).stdout;
  mkdirSync(out, { recursive: true });
  muster('models', 'use', resolve(model));
  for (const name of names.length > 0 ? names : Object.keys(FLAWED)) {
    const { team, expect, cases } = FLAWED[name] ?? program.error(`There is no team "${name}".`);
    const [checks, saved] = [join(out, `${name}.checks`), join(out, `${name}.json`)];
    mkdirSync(checks, { recursive: true });
    writeFileSync(join(out, `${name}.team.yaml`), stringify({ version: 1, name, ...team }));
    writeFileSync(join(checks, 'cases.csv'), Papa.unparse({ fields: ['request', 'expected'], data: cases }));
    const check = { version: 1, name, cases: 'cases.csv', model_labelled: true, input: '{request}', expect };
    writeFileSync(join(checks, 'cases.check.yaml'), stringify(check));

    const printed = existsSync(saved)
      ? readFileSync(saved, 'utf8')
      : muster('improve', `${name}.team.yaml`, '--out', `${name}-better.team.yaml`, '--json');
    const { result, spent, reused_calls } = JSON.parse(printed || '{}') as Improvement;
    if (!result) program.error(`The search for ${name} did not end. The same command goes on with it.`);
    writeFileSync(saved, printed);
    const { unseen, changes } = result!;
    const scores = unseen
      ? `${tallyInWords(unseen.before)} before, ${tallyInWords(unseen.after)} after`
      : 'not tried';
    const calls = `${spent.calls} calls and ${reused_calls} reused, in ${Math.round(spent.seconds)} s`;
    console.log(`${name}: unseen ${scores}; ${changes.length > 0 ? 'changed' : 'left as it is'}; ${calls}`);
  }
}

program
  .argument('<model>', 'a GGUF file')
  .argument('<folder>', 'for the teams and their results')
  .argument('[teams...]', Object.keys(FLAWED).join(', '))
  .option('--cli <path>', 'the build to run', join(import.meta.dirname, '../../out/main/cli.js'))
  .action(evaluate)
  .parse();
