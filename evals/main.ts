// `npm run eval`. evals/README.md describes it.
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import pLimit from 'p-limit';
import { attempt } from './attempt';
import { askBare } from './contenders/bare';
import { askMuster } from './contenders/muster';
import { askPeer } from './contenders/peer';
import type { Contender, Item } from './item';
import { isLookup, isPeer, report } from './report';
import { claim, nameOf, readResults, saveResult } from './results';
import { HALVES, type Half, SETS, type SetName, loadItems } from './sets/load';

const CONTENDERS = {
  team: (item, setting) => askMuster(item, setting, false),
  solo: (item, setting) => askMuster(item, setting, true),
  bare: askBare,
  autogen: (item, setting) => askPeer('autogen', item, setting),
  crewai: (item, setting) => askPeer('crewai', item, setting),
} satisfies Record<string, Contender>;

interface Options {
  model: string;
  ollama?: string;
  native?: boolean;
  tasks?: string;
  set: SetName;
  half: Half;
  as: keyof typeof CONTENDERS;
  only?: string;
  out: string;
  cli: string;
  python: string;
  lanes: number;
  cap: number;
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function chooseItems({ set, half, tasks, as, only }: Options): Item[] {
  const items = loadItems(set, half, tasks).filter((item) => !isPeer(as) || isLookup(item));
  if (items.length === 0) throw new Error(`${set} has nothing for ${as}.`);
  const chosen = only?.split(',').flatMap((wanted) => {
    const found = items.filter(({ id }) =>
      wanted.endsWith('*') ? id.startsWith(wanted.slice(0, -1)) : id === wanted,
    );
    if (found.length === 0) throw new Error(`The ${half} half of ${set} has no "${wanted}" for ${as}.`);
    return found;
  });
  return chosen ?? items;
}

async function evaluate(options: Options): Promise<void> {
  const { set, half, as, out, ollama, native } = options;
  if (native && (!ollama || isPeer(as))) throw new Error('--native is for team or solo, with --ollama.');
  if (isPeer(as) && !ollama) throw new Error(`${as} needs --ollama.`);
  if (as === 'bare' && ollama) throw new Error('The bare model is a file. Leave out --ollama.');
  const conditions = {
    model: ollama ? options.model : resolve(options.model),
    ollama,
    native,
    cli: resolve(options.cli),
    python: /[\\/]/.test(options.python) ? resolve(options.python) : options.python,
    capSeconds: options.cap,
  };
  await pLimit(options.lanes).map(chooseItems(options), async (item) => {
    const key = {
      set,
      half,
      as: [as, ollama && 'ollama', native && 'native'].filter(Boolean).join('-'),
      id: item.id,
    };
    const release = claim(out, key);
    if (!release) return;
    try {
      const { result, faults, transcript } = await attempt(item, key, CONTENDERS[as], conditions);
      saveResult(out, result, transcript);
      // The reason for a held-out failure would tell whoever is tuning what to fit.
      const verdict = result.solved ? 'solved' : `FAILED ${half === 'tuning' ? faults.join(' ') : ''}`;
      console.log(
        `${nameOf(key)} ${result.seconds}s ${result.wrong_claims > 0 ? 'WRONG CLAIM ' : ''}${verdict}`,
      );
    } catch (error) {
      // A fault of the set-up is no result, so the next invocation tries the item again.
      console.error(`${nameOf(key)} could not be run: ${(error as Error).message}`);
      process.exitCode = 1;
    } finally {
      release();
    }
  });
}

const DEFAULT_OUT = join(import.meta.dirname, 'results');
const program = new Command('npm run eval --');

program
  .command('run', { isDefault: true })
  .description('run the items that the out folder has no result for')
  .requiredOption('--model <model>', 'a GGUF file, or with --ollama a model’s name')
  .option('--ollama <url>', 'use this server in place of the embedded provider')
  .option('--native', 'with --ollama, set tool_mode to native')
  .option('--tasks <folder>', 'holds gsm8k.jsonl, mbpp.jsonl and bfcl.jsonl')
  .addOption(new Option('--set <set>').choices(SETS).default('jobs'))
  .addOption(new Option('--half <half>').choices(HALVES).default('tuning'))
  .addOption(new Option('--as <who>').choices(Object.keys(CONTENDERS)).default('team'))
  .option('--only <ids>', 'ids with commas between; one may end in *')
  .option('--out <folder>', 'for results and transcripts', DEFAULT_OUT)
  .option('--cli <path>', 'the build to run', join(import.meta.dirname, '../out/main/cli.js'))
  .option('--python <path>', 'a Python that has the other frameworks', 'python3')
  .option('--lanes <count>', 'items at once', count, 1)
  .option('--cap <seconds>', 'the time that an item may take, for each of its turns', count, 600)
  .action(evaluate);

program
  .command('report')
  .description('print the results as Markdown tables')
  .option('--out <folders...>', 'where the results are; of two for one item, the later counts', [DEFAULT_OUT])
  .action(({ out }: { out: string[] }) => {
    const latest = new Map(out.flatMap(readResults).map((result) => [nameOf(result), result]));
    console.log(report([...latest.values()]));
  });

await program.parseAsync().catch((error: Error) => program.error(error.message));
