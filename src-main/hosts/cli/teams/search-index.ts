import { resolve } from 'node:path';
import type { Command } from 'commander';
import { describeMeaningFault } from '../../../documents/search/faults';
import { counted } from '../../../domain/words/figures';
import { describeIndexing } from '../../../domain/words/search-index';
import { EMBEDDER } from '../../../models/catalog';
import type { Api } from '../../../protocol/api';
import { type WithEngine, withApi } from '../host';
import { type JsonOption, commandOnTeam } from '../options';
import { print, printJson, tell } from '../output';

/** A line for each twentieth. */
function showProgress(api: Api): () => void {
  let shown = '';
  async function show(): Promise<void> {
    const progress = await api.call('index.progress', {});
    const mark = progress && `${progress.stage} ${Math.floor((20 * progress.done) / progress.total)}`;
    if (!progress || !mark || mark === shown) return;
    shown = mark;
    tell(describeIndexing(progress));
  }
  return api.subscribe(({ type }) => void (type === 'index' && show().catch(() => {})));
}

async function index(
  api: Api,
  team: string,
  { workspace, json }: JsonOption & { workspace?: string },
): Promise<void> {
  const report = await api
    .call('index.update', {
      team_path: resolve(team),
      workspace: workspace && resolve(workspace),
      trust: true,
    })
    .finally(showProgress(api));
  const { documents, unread, withheld, meaning } = report;
  if (meaning.state === 'failed') process.exitCode = 1;
  if (json) return printJson(report);
  print(
    `Indexed ${counted(documents, 'document')}, by words${meaning.state === 'whole' ? ' and by meaning' : ''}.`,
  );
  for (const { why } of unread) print(`Not searched: ${why}`);
  for (const path of withheld) print(`Not searched: ${path} is secret.`);
  const advice = `To search by meaning too, run \`muster models pull ${EMBEDDER.name}\`.`;
  const note = meaning.state === 'no_model' ? advice : describeMeaningFault(meaning);
  if (note) tell(note);
}

export function addIndexCommand(program: Command, withEngine: WithEngine): void {
  commandOnTeam(
    program,
    'index',
    'index all of a team’s folder for its searches, and name the files that are not searched',
  )
    .option('--workspace <dir>', 'this folder, in place of the team’s own')
    .option('--json', 'print JSON')
    .action(withApi(withEngine, index));
}
