import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FolderSearch, Indexing } from '../../../documents/search/folder-search';
import { privateTextOf } from '../../../domain/features/private-text';
import { fail } from '../../../domain/problem';
import { searcherOf } from '../../../domain/team/folder';
import type { ParsedInput } from '../../../protocol/api';
import { LOCAL_ONLY } from '../../../protocol/events/private-text';
import type { SkillSetup } from '../../../protocol/team/skill';
import type { IndexProgress, IndexReport } from '../../../protocol/views/search-index';
import type { Bounds } from '../../../workspace/bounds';
import type { Core } from '../../core';
import type { Feature, Prefixed } from '../../feature';
import { type EmbeddingParts, embeddingModelFor } from './embedding-model';
import { repeatsUnsearched } from './repeated-warning';

type Parts = EmbeddingParts &
  Pick<Core, 'home' | 'buildFolder' | 'store' | 'teams' | 'starter' | 'runs' | 'notices'>;

const REST_POLL_MS = 250;

const boundsOf = async (setup: SkillSetup): Promise<Bounds> =>
  (await import('../../../workspace/bounds')).boundsOf(setup);

/** The user may be told of every file, so this only keeps local-only ones from a hosted embedding model. */
async function localOnlyIn(bounds: Bounds, { local_only }: SkillSetup): Promise<Indexing['localOnly']> {
  if (!local_only) return undefined;
  const { LocalOnly } = await import('../../../workspace/guards/local-only');
  const { localFiles } = await import('../../../workspace/versions/local-files');
  const rules = await LocalOnly.of(bounds, local_only, await localFiles(bounds, ''), async () => null);
  return async (paths) => ({
    paths: paths.filter((path) => rules.covers(join(bounds.root, path))),
    allowed: true,
  });
}

/** Indexes a folder ahead of its questions, and shows what an answer cites. An agent brings an index up to date itself. */
export function searchIndex(parts: Parts): Feature<Prefixed<'index'>> {
  const { agentSetup, store, teams, starter, runs, notices } = parts;
  /** The runs that this host has. The embedding model would take their model's processor. */
  const atWork = new Set<string>();
  let loaded: Promise<FolderSearch> | undefined;
  let current:
    | { key: string; stop: AbortController; done: Promise<IndexReport>; progress?: IndexProgress }
    | undefined;

  const search = (): Promise<FolderSearch> =>
    (loaded ??= import('../../../documents/search/folder-search').then(
      ({ FolderSearch }) => new FolderSearch(parts.buildFolder),
    ));

  async function update(
    { team_path, workspace, unasked = false, trust }: ParsedInput<'index.update'>,
    signal: AbortSignal,
  ): Promise<IndexReport> {
    const document = await teams.readTrusted(team_path, trust);
    const { team, subteams } = await teams.unfold(document, trust);
    const place = { ...starter.placeOf(document, { workspace }), team, subteams };
    const agent =
      searcherOf(document.team) ??
      fail('bad_input', 'No agent of this team searches documents.', {
        hint: 'Give one the skill search_documents.',
      });
    await teams.prepareWorkspace(place.workspace);
    const { setup } = agentSetup.skillsFor(place, agent);
    const bounds = await boundsOf(setup);
    const server = agentSetup.modelFor(store.preferences.settings().default_model, document.team, agent);
    const model = await embeddingModelFor(parts, server, unasked || agent.coordinator !== undefined);
    const { embedderOf } = await import('../../../models/embedder');
    async function onProgress(progress: IndexProgress): Promise<void> {
      if (current?.stop.signal === signal) current.progress = progress;
      notices.post({ type: 'index' });
      while (atWork.size > 0) await sleep(REST_POLL_MS, undefined, { signal });
    }
    const embedder = model && embedderOf(model);
    const localOnly = await localOnlyIn(bounds, setup);
    return (await search()).update({ bounds, embedder, localOnly, onProgress, signal });
  }

  return {
    commands: {
      'index.update'(input) {
        const key = JSON.stringify(input);
        if (current?.key === key && !current.stop.signal.aborted) return current.done;
        current?.stop.abort();
        const stop = new AbortController();
        const done = update(input, stop.signal)
          .catch((error: unknown) =>
            stop.signal.aborted
              ? fail('cancelled', 'Indexing was stopped. What is done is kept.')
              : Promise.reject(error),
          )
          .finally(() => {
            if (current?.stop === stop) current = undefined;
            notices.post({ type: 'index' });
          });
        current = { key, stop, done };
        return done;
      },
      'index.progress': () => current?.progress ?? null,
      'index.stop': () => (current?.stop.abort(), null),
      async 'index.cited'({ run_id, ...cited }) {
        runs.summary(run_id);
        const { start } = runs.stateOf(run_id);
        if (start.imported) fail('not_found', 'This run was imported, and its files are not here.');
        const bounds = await boundsOf(agentSetup.skillsFor(start).setup);
        return (await search()).ask('cited', { bounds, ...cited });
      },
    },
    calls: {
      // A team without a model has never told the user of a service. A question may hold what its chat has read.
      async embedding_model({ run, brief: { agent, model } }) {
        if (agent.remote) return null;
        const staysHere = agent.coordinator !== undefined || privateTextOf(run.state).has(LOCAL_ONLY);
        return (await embeddingModelFor(parts, model, staysHere)) ?? null;
      },
    },
    isOldWarning: (run, warning) => repeatsUnsearched(store.journal, run.state, warning),
    committed: (run) => void (runs.owned(run.id) === run && atWork.add(run.id)),
    released: (run) => void atWork.delete(run.id),
    async afterRunsDeleted() {
      if (existsSync(join(parts.home, 'cache', 'search'))) await (await search()).ask('sweep', parts.home);
    },
    async close() {
      current?.stop.abort();
      await (await loaded)?.close();
    },
  };
}
