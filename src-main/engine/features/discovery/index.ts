import { privateTextOf } from '../../../domain/features/private-text';
import { problemOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, chainOf } from '../../../domain/run/task';
import { embedderOf } from '../../../models/embedder';
import { LOCAL_ONLY } from '../../../protocol/events/private-text';
import type { EmbeddingModel } from '../../../protocol/views/search-index';
import type { Core } from '../../core';
import type { Feature } from '../../feature';
import { AssignedTask } from '../../runs/assigned-task';
import { reachable } from '../../runs/rules/permissions';
import { embeddingModelFor } from '../search-index/embedding-model';
import { type Embed, type Listing, searchAgents } from './search';

interface Parts extends Pick<Core, 'store' | 'teams' | 'agentSetup' | 'agents' | 'openTeam' | 'embedded'> {
  /** The agents outside the team that a search by this task may find. */
  publicListings(assigned: AssignedTask): Promise<Listing[]>;
}

const TIMED_OUT_RECENTLY_MS = 60_000;
/** A search can match words, so it does not wait long for a busy server. */
const EMBED_WAIT_MS = 10_000;
const MAX_CACHED_VECTORS = 10_000;

/** Those whom a task's agent may ask, less those who wait for it and those who have just let a request time out. */
function worthAsking(state: RunState, task: Task, now: number): Set<string> {
  const ids = new Set(reachable(state, task.agentId, 'delegate').map(({ id }) => id));
  for (const { agentId } of chainOf(task)) ids.delete(agentId);
  for (const { agentId, timedOut, held, reply, endedAt } of state.tasks.values()) {
    const ending = held ?? reply;
    const slow = ending
      ? ending.performative === 'FAILURE' && problemOf(ending).code === 'timeout'
      : timedOut;
    if (slow && now - (endedAt ?? now) < TIMED_OUT_RECENTLY_MS) ids.delete(agentId);
  }
  return ids;
}

/** `vectors` keeps what any model has given. */
function cachingEmbedder(model: EmbeddingModel, vectors: Map<string, number[]>): Embed {
  const { key, embed } = embedderOf(model, EMBED_WAIT_MS);
  const keyOf = (text: string): string => JSON.stringify([key, text]);
  return async (texts) => {
    const known = new Map(texts.map((text) => [text, vectors.get(keyOf(text))]));
    const unknown = [...known].flatMap(([text, vector]) => (vector ? [] : [text]));
    const fresh = unknown.length > 0 ? await embed(unknown) : [];
    if (vectors.size > MAX_CACHED_VECTORS) vectors.clear();
    for (const [at, text] of unknown.entries()) {
      known.set(text, fresh[at]);
      vectors.set(keyOf(text), fresh[at] ?? []);
    }
    return texts.map((text) => known.get(text) ?? []);
  };
}

/** Searches a team's registered agents. */
export function discovery(parts: Parts): Feature<'registry.search'> {
  const { store, teams, agentSetup, agents, openTeam, publicListings } = parts;
  const vectors = new Map<string, number[]>();

  /** Each once, however many replicas it has, and no helper. */
  async function onlineIn(team: string): Promise<Listing[]> {
    const entries = (await agents.registered(team))
      .map((instance) => instance.entry())
      .filter(({ status, parent }) => status === 'online' && !parent);
    return [...new Map(entries.map((entry) => [entry.agent_id, entry])).values()];
  }
  return {
    commands: {
      async 'registry.search'({ team_path, ...query }) {
        const { team, path } = await teams.readTrusted(team_path);
        const server = agentSetup.modelFor(store.preferences.settings().default_model, team);
        const model = await embeddingModelFor(parts, server, false);
        return searchAgents(query, await onlineIn(path), model && cachingEmbedder(model, vectors));
      },
    },
    calls: {
      async search(assigned, query) {
        const { run, task, brief } = assigned;
        const { team_path } = run.state.start;
        await openTeam.admitNewcomers(team_path);
        const among = worthAsking(run.state, task, Date.now());
        const staysHere = privateTextOf(run.state).has(LOCAL_ONLY);
        const model = await embeddingModelFor(parts, brief.model, staysHere);
        const outsiders = await publicListings(assigned);
        const own = (await onlineIn(team_path)).filter(({ agent_id }) => among.has(agent_id));
        return searchAgents(query, [...own, ...outsiders], model && cachingEmbedder(model, vectors));
      },
    },
  };
}
