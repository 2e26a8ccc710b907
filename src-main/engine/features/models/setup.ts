import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fail, toProblem } from '../../../domain/problem';
import { isLocalProvider } from '../../../domain/providers';
import { mergeModel } from '../../../domain/team/model-layers';
import {
  CATALOG,
  EMBEDDER,
  type CatalogEntry,
  catalogEntry,
  fileOf,
  fits,
  hasAppleGpu,
  machineMemory,
  recommend,
} from '../../../models/catalog';
import { PARTIAL, nameOfFile } from '../../../models/embedded/model-folder';
import { providerFor } from '../../../models/provider';
import type { ParsedInput, Settings } from '../../../protocol/api';
import {
  DEFAULT_PROVIDER,
  type InstalledModel,
  type ProviderName,
  type ResolvedModel,
} from '../../../protocol/team/model';
import type { ModelSettings } from '../../../protocol/team/team';
import type { LocalProvider } from '../../../protocol/views/model-setup';
import type { Handlers } from '../../feature';
import { ownEmbeddingModel } from '../search-index/embedding-model';
import type { Parts } from './parts';

type Server = Pick<ModelSettings, 'provider' | 'base_url' | 'api_key'>;

/** What `server` leaves open is taken from the app's default. */
export function modelOn({ store, agentSetup }: Parts, server: Server): ResolvedModel {
  return agentSetup.resolve(mergeModel(store.preferences.settings().default_model, server));
}

async function installedOn(parts: Parts, server: Server): Promise<InstalledModel[]> {
  return (await providerFor(modelOn(parts, server))).list();
}

/** The provider that the user chose. If they chose none of these two: Ollama if it runs, or else the embedded one. */
async function localProvider(parts: Parts): Promise<LocalProvider> {
  const { provider } = parts.store.preferences.settings().default_model;
  if (isLocalProvider(provider)) return provider;
  return installedOn(parts, { provider: 'ollama' }).then(
    () => 'ollama',
    () => 'embedded',
  );
}

async function lookUp(parts: Parts, provider: ProviderName, name: string): Promise<{ embeds: boolean }> {
  if (provider === 'embedded') {
    const { kind } = await parts.embedded.models.find(name);
    await parts.embedded.runtime();
    return { embeds: kind === 'embedding' };
  }
  const wanted = name.toLowerCase();
  const found = (await installedOn(parts, { provider })).find((model) =>
    [wanted, `${wanted}:latest`].includes(model.name.toLowerCase()),
  );
  if (found) return { embeds: found.capabilities.includes('embedding') };
  if (!isLocalProvider(provider)) {
    // A service has aliases that it does not list.
    await (await providerFor({ ...modelOn(parts, { provider }), name })).describe();
    return { embeds: false };
  }
  return fail('model_missing', `Ollama does not have the model "${name}".`, {
    hint: 'Download it, or choose an installed model.',
  });
}

/** The settings of another provider mean nothing to this one, and are dropped. */
async function use(parts: Parts, provider: ProviderName, name: string): Promise<Settings> {
  const { embeds } = await lookUp(parts, provider, name);
  const { preferences } = parts.store;
  const current = preferences.settings().default_model;
  const same = (current.provider ?? DEFAULT_PROVIDER) === provider;
  // Muster's own serves every provider without being named.
  if (!same && provider === 'embedded' && catalogEntry(name) === EMBEDDER) return preferences.settings();
  if (embeds && !same && current.name) {
    fail('bad_input', `"${name}" makes embeddings, and the default model has another provider.`, {
      hint: `Choose a chat model of the ${provider} provider first.`,
    });
  }
  const chosen = embeds ? { embedding: name } : { name, price: undefined };
  const settings = preferences.changeSettings({
    default_model: { ...(same && current), provider, ...chosen },
  });
  parts.notices.post({ type: 'settings' });
  return settings;
}

const nameFor = (provider: LocalProvider, { name, ollamaName = name }: CatalogEntry): string =>
  ({ embedded: name, ollama: ollamaName })[provider];

/** To Ollama, the two names of a catalog entry are two models. */
function downloadName(provider: LocalProvider, name: string): string {
  const entry = catalogEntry(name);
  return !entry || nameFor(provider, entry) === name ? name : entry.name;
}

async function download(
  parts: Parts,
  { provider, name, base_url, use: thenUse }: ParsedInput<'models.download'>,
): Promise<string> {
  const { downloads, embedded } = parts;
  const known = downloadName(provider, name);
  const got = await downloads.run(provider, known, async (signal, onProgress) => {
    if (provider === 'ollama') {
      const { OllamaProvider } = await import('../../../models/providers/ollama/provider');
      await new OllamaProvider(modelOn(parts, { provider, base_url })).pull(known, signal, onProgress);
      return known;
    }
    const { downloadModel, sourceOf } = await import('../../../models/embedded/hub');
    sourceOf(known);
    // Gigabytes are not fetched for a provider that cannot run them.
    await embedded.runtime();
    return nameOfFile(await downloadModel(known, embedded.models.folder, signal, onProgress));
  });
  if (thenUse) await use(parts, provider, got);
  parts.notices.post({ type: 'models' });
  return got;
}

type SetupCommand = `models.${'runtime' | 'offers' | 'download' | 'downloads' | 'cancel' | 'use' | 'remove'}`;

export const modelSetupCommands: Handlers<SetupCommand, Parts> = {
  'models.runtime': ({ embedded }) => embedded.runtime(),
  'models.downloads': ({ downloads }) => downloads.list(),
  'models.use': async (parts, { provider, name }) =>
    use(parts, provider ?? (await localProvider(parts)), name),

  async 'models.offers'(parts, { provider: asked, base_url }) {
    const { embedded } = parts;
    const provider = asked ?? (await localProvider(parts));
    const installed = await installedOn(parts, { provider, base_url });
    // Ollama needs no embedded runtime, and is not kept waiting for one.
    const gpu = provider === 'embedded' ? (await embedded.runtime()).device !== 'cpu' : hasAppleGpu();
    const memory_bytes = machineMemory();
    const best = recommend(memory_bytes, gpu);
    const offers = CATALOG.map(async (entry) => {
      const name = nameFor(provider, entry);
      const { title, note, kind, memory_gb, megabytes, source } = entry;
      const partial = join(embedded.models.folder, fileOf(source) + PARTIAL);
      const part = provider === 'embedded' ? await stat(partial).catch(() => undefined) : undefined;
      return {
        name,
        title,
        note,
        kind,
        memory_gb,
        size_bytes: megabytes[provider] * 1e6,
        fits: fits(entry, memory_bytes),
        recommended: entry === best,
        installed: installed.some((model) => model.name === name),
        partial_bytes: part?.size ?? 0,
      };
    });
    return { provider, memory_bytes, offers: await Promise.all(offers) };
  },

  async 'models.download'(parts, { with_embedder, ...wanted }) {
    const name = await download(parts, wanted);
    const { provider, base_url } = wanted;
    const { default_model } = parts.store.preferences.settings();
    if (!with_embedder || default_model.embedding || (await ownEmbeddingModel(parts))) return { name };
    // On Ollama it serves only where the settings name it.
    const embedder = { provider, base_url, name: EMBEDDER.name, use: provider === 'ollama' && wanted.use };
    return download(parts, embedder).then(
      () => ({ name }),
      (error: unknown) => ({ name, embedder_problem: toProblem(error) }),
    );
  },

  async 'models.cancel'({ downloads, notices }, { provider, name }) {
    await downloads.cancel(provider, downloadName(provider, name));
    notices.post({ type: 'models' });
    return null;
  },

  async 'models.remove'({ downloads, embedded, notices, store }, { name }) {
    await downloads.cancel('embedded', catalogEntry(name)?.name ?? name);
    await embedded.remove(name);
    const model = { ...store.preferences.settings().default_model };
    for (const key of ['name', 'embedding'] as const)
      if (model.provider === 'embedded' && nameOfFile(model[key] ?? '') === nameOfFile(name))
        delete model[key];
    store.preferences.changeSettings({ default_model: model });
    for (const type of ['settings', 'models'] as const) notices.post({ type });
    return null;
  },
};
