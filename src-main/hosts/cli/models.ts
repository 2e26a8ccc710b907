import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { describeProblem, fail, toProblem } from '../../domain/problem';
import { isLocalProvider, providerInfo } from '../../domain/providers';
import { describeProgress, downloadSize } from '../../domain/words/downloads';
import type { Api, Settings } from '../../protocol/api';
import type { Problem } from '../../protocol/problem';
import { DEFAULT_PROVIDER, type InstalledModel, ProviderName } from '../../protocol/team/model';
import { LocalProvider, OWN_EMBEDDER } from '../../protocol/views/model-setup';
import { type WithEngine, onceSignalled, withApi } from './host';
import type { JsonOption } from './options';
import { overwriteLine, print, printJson, printTable, tell } from './output';

interface Choice<Provider = LocalProvider> extends JsonOption {
  provider?: Provider;
}

interface Listing {
  provider: string;
  models: InstalledModel[];
  problem?: Problem;
}

async function listModels(api: Api, { json, provider: only }: Choice<ProviderName>): Promise<void> {
  const { default_model } = await api.call('settings.get', {});
  const own = default_model.provider ?? DEFAULT_PROVIDER;
  const listings = (only ? [only] : [...new Set([own, ...LocalProvider.options])]).map((provider) =>
    api.call('models.list', { provider }).then(
      ({ models }): Listing => ({ provider, models }),
      (error: unknown): Listing => ({ provider, models: [], problem: toProblem(error) }),
    ),
  );
  const providers = await Promise.all(listings);
  if (json) return printJson({ default_model, providers });
  const rows = providers.flatMap(({ provider, models }) =>
    models.map(({ name, size_bytes, capabilities, remote }) => [
      name,
      provider,
      remote ? 'remote' : size_bytes > 0 ? downloadSize(size_bytes) : '',
      capabilities.join(', ') || 'cannot be read',
    ]),
  );
  if (rows.length > 0) printTable([['MODEL', 'PROVIDER', 'SIZE', 'ABILITIES'], ...rows]);
  for (const { problem } of providers) if (problem) tell(only ? describeProblem(problem) : problem.message);
  if (only) return;
  if (rows.length > 0 || default_model.name) return tellDefault({ default_model });
  tell('There is no model yet. `muster models pull` downloads one that fits this machine.');
}

function tellDefault({ default_model }: Pick<Settings, 'default_model'>): void {
  const { provider = DEFAULT_PROVIDER, name, embedding } = default_model;
  const embedder = embedding ? `, with ${embedding} for embeddings` : '';
  tell(`The default is ${name ?? 'the first chat model'} (${provider})${embedder}.`);
}

async function listOffers(api: Api, { provider, json }: Choice): Promise<void> {
  const found = await api.call('models.offers', { provider });
  if (json) return printJson(found);
  const rows = found.offers.map(({ name, size_bytes, memory_gb, note, recommended, installed }) => [
    name,
    downloadSize(size_bytes),
    `${memory_gb} GB`,
    [note, recommended && 'Recommended here.', installed && 'Installed.'].filter(Boolean).join(' '),
  ]);
  printTable([['MODEL', 'SIZE', 'MEMORY', `FOR ${found.provider.toUpperCase()}`], ...rows]);
}

/** A terminal gets one line that is rewritten, and a log gets a line for each tenth. */
function showProgress(api: Api): () => void {
  let shown = '';
  const unsubscribe = api.subscribe(({ type }) => {
    if (type === 'downloads')
      void api.call('models.downloads', {}).then(
        ([one]) => one && show(one),
        () => undefined,
      );
  });
  let open = true;
  const show = (progress: Parameters<typeof describeProgress>[0]): void => {
    const mark = `${progress.stage} ${Math.floor((progress.completed * 10) / (progress.total || 1))}`;
    if (open && process.stderr.isTTY) overwriteLine(describeProgress(progress));
    else if (open && mark !== shown) tell(describeProgress(progress));
    shown = mark;
  };
  return () => {
    open = false;
    unsubscribe();
    overwriteLine();
  };
}

async function pull(api: Api, given: string | undefined, options: Choice & { use?: boolean }): Promise<void> {
  const isFile = /\.gguf(\?|$)/i.test(given ?? '') || given === OWN_EMBEDDER.name;
  const asked = options.provider ?? (isFile ? 'embedded' : undefined);
  const { provider, offers } = await api.call('models.offers', { provider: asked });
  const name = given ?? offers.find(({ recommended }) => recommended)?.name;
  if (!name) return fail('bad_input', 'Name the model to download.');
  const { default_model } = await api.call('settings.get', {});
  const embeds = offers.some((offer) => offer.name === name && offer.kind === 'embedding');
  // A model that the user has chosen is replaced only if they say so.
  const use =
    options.use ??
    (!embeds && !default_model.name && isLocalProvider(default_model.provider ?? DEFAULT_PROVIDER));
  const { runsOn, title } = providerInfo(provider);
  tell(`Downloading ${name} for ${runsOn === 'engine' ? 'the embedded provider' : title}.`);
  const with_embedder = given === undefined;
  if (with_embedder && !default_model.embedding)
    tell(`${OWN_EMBEDDER.name} comes with it, for search by meaning.`);
  const stop = (): void =>
    void Promise.all(
      [name, OWN_EMBEDDER.name].map((one) => api.call('models.cancel', { provider, name: one })),
    ).catch((error) => tell(describeProblem(toProblem(error))));
  const disposers = [showProgress(api), onceSignalled(['SIGINT', 'SIGTERM'], stop)];
  const got = await api
    .call('models.download', { provider, name, use, with_embedder })
    .finally(() => disposers.forEach((dispose) => dispose()));
  print(got.name);
  if (got.embedder_problem)
    tell(
      `Searches match only words until \`muster models pull ${OWN_EMBEDDER.name}\`: ${got.embedder_problem.message}`,
    );
  if (use) tellDefault(await api.call('settings.get', {}));
}

async function useModel(api: Api, given: string, { provider }: Choice<ProviderName>): Promise<void> {
  const isFile =
    (!provider || providerInfo(provider).runsOn === 'engine') &&
    (existsSync(given) || /[\\/].*\.gguf$/i.test(given));
  const model = isFile
    ? ({ provider: 'embedded', name: resolve(given) } as const)
    : { provider: provider ?? (/\.gguf$/i.test(given) ? 'embedded' : undefined), name: given };
  tellDefault(await api.call('models.use', model));
}

export function addModelCommands(program: Command, withEngine: WithEngine): void {
  const providerOption = (choices: string[] = LocalProvider.options): Option =>
    new Option('--provider <provider>', 'default: the app’s own; with none, Ollama if it runs').choices(
      choices,
    );
  const models = program.command('models').description('list, download and choose models');

  models
    .command('list', { isDefault: true })
    .description('list the installed models')
    .option('--json', 'print one JSON object')
    .addOption(new Option('--provider <provider>', 'list only this one’s').choices(ProviderName.options))
    .action(withApi(withEngine, listModels));

  models
    .command('offers')
    .description('list the models that Muster suggests, and say which fits this machine')
    .addOption(providerOption())
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, listOffers));

  models
    .command('pull')
    .alias('download')
    .description('download a model, or go on with one that was stopped')
    .argument('[model]', 'a name, or owner/repository/file.gguf (default: one that fits this machine)')
    .addOption(providerOption())
    .option('--use', 'make it the default, even if there is one')
    .action(withApi(withEngine, pull));

  models
    .command('use')
    .description('make a model, or a GGUF file where it lies, the default')
    .argument('<model>', 'a model’s name, or a file')
    .addOption(providerOption(ProviderName.options))
    .action(withApi(withEngine, useModel));

  models
    .command('remove')
    .description('delete a model that Muster downloaded for the embedded provider')
    .argument('<model>', 'its name')
    .action((name: string) => withEngine(async (api) => void (await api.call('models.remove', { name }))));
}
