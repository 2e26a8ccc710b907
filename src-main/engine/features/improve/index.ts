// A search is a function of its steps' outcomes, which are journaled, so it goes on by being run again from its start.
// A trial of a changed team has the earlier trial's ids, and a model call with the same prompt gets the earlier reply.
// That saves more than a fork from the changed agent's first step would: also the calls beside and after it that the
// change does not reach.
import { derivedId } from '../../../bus/ids';
import { fail, resultOf } from '../../../domain/problem';
import { omit } from '../../../domain/record';
import { withChanges } from '../../../domain/scores/agent-changes';
import { hasOwnModel } from '../../../domain/team/agents';
import { mergeModel } from '../../../domain/team/model-layers';
import { counted } from '../../../domain/words/figures';
import type { SearchBody, StoredSearch } from '../../../journal/features/searches';
import type { Api, ParsedInput } from '../../../protocol/api';
import type { ModelSettings, Team } from '../../../protocol/team/team';
import { DEFAULT_BUDGET, type Improvement, LEAST_CASES } from '../../../protocol/views/improvement';
import { listChecks } from '../../../team-files/checks';
import type { Cancellations } from '../../cancellations';
import type { Feature, Prefixed } from '../../feature';
import { realPath } from '../../teams/teams';
import { type Case, casesOf, fingerprintOf } from '../checks/cases';
import { expectsSomething } from '../checks/fill-case';
import { withAgentsKept } from '../checks/kept-agents';
import type { Parts as CheckParts } from '../checks/parts';
import { readerOf } from '../checks/reader';
import { stopLeftRun } from '../checks/scoring';
import { versionOf } from '../checks/version';
import { placeOfModel } from '../privacy/model-place';
import { cheaperModels } from './cheaper-models';
import { draftCases } from './draft';
import { replyFrom } from './reuse';
import { Search } from './search';
import { countOf } from './split';
import { Steps } from './steps';

interface Parts extends CheckParts {
  api: Api;
  cancellations: Cancellations;
}

/** Those that an answer could fail. */
async function usableCases(parts: Parts, teamPath: string): Promise<Case[]> {
  const all = await Promise.all((await listChecks(teamPath)).map((entry) => casesOf(parts, entry)));
  return all.flat().filter(({ check }) => expectsSomething(check.expect));
}

function viewOf({ owner, ...stored }: StoredSearch): Improvement {
  const search = omit(stored, 'fingerprint', 'version', 'cases', 'open_run', 'search_id');
  return { ...search, state: search.result ? 'done' : owner ? 'running' : 'paused' };
}

/** A budget in dollars counts only the calls that have a price. Those on this machine need none. */
function requirePrices({ store, secrets }: Parts, team: Team, models: (ModelSettings | undefined)[]): void {
  const { default_model } = store.preferences.settings();
  const unpriced = models.filter((model) => !mergeModel(default_model, team.model, model).price);
  const isPaid = (model?: ModelSettings): unknown =>
    placeOfModel(secrets, default_model, team, { id: '', model });
  if (unpriced.length < models.length && !unpriced.some(isPaid)) return;
  fail('bad_input', 'A model of this search has no price, so a budget in dollars could not be kept.', {
    hint: 'Give a budget of calls or time.',
  });
}

/** Checks all that can be checked before a model is called. */
async function prepare(parts: Parts, { team_path, ...plan }: ParsedInput<'improve.start'>) {
  const pinned = await parts.starter.pin(team_path);
  const { path, team } = pinned.document;
  const cases = await usableCases(parts, path);
  const count = countOf(cases);
  if (count < LEAST_CASES) {
    const more = counted(LEAST_CASES - count, 'more case');
    fail('bad_input', `The team has ${counted(count, 'case')}, and a search needs at least ${LEAST_CASES}.`, {
      hint: `Add ${more}, or have a model draft them for you to review.`,
      command: 'muster improve TEAM --draft',
    });
  }
  const agents = team.agents.filter((agent) => !hasOwnModel(agent) && !agent.team && !agent.coordinator);
  if (agents.length === 0) fail('bad_input', 'The team has no agent whose prompt or model Muster sets.');
  const { default_model } = parts.store.preferences.settings();
  const { goal, models, teacher, allow } = plan;
  const choices =
    goal === 'cheapest' && (await cheaperModels(parts.api, default_model, team, agents, models));
  const tried = choices
    ? choices.flatMap(({ agent, cheaper }) => cheaper.map((name) => ({ ...agent.model, name })))
    : [teacher];
  if (plan.budget?.cost) requirePrices(parts, team, [...agents.map(({ model }) => model), ...tried]);
  const version = await versionOf(parts, pinned);
  const search: SearchBody = {
    ...plan,
    budget: Object.values(plan.budget ?? {}).some(Boolean) ? plan.budget : DEFAULT_BUDGET,
    version,
    cases: count,
    fingerprint: derivedId(version, fingerprintOf(cases), goal, allow ?? null),
    spent: { calls: 0, seconds: 0, cost: 0 },
    reused_calls: 0,
    log: [],
  };
  const work = (steps: Steps) =>
    choices ? new Search(steps, cases).forCheapest(choices) : new Search(steps, cases).forScore(agents);
  return { pinned, search, work };
}

/** Searching for a team that passes more of its checks, or costs less. */
export function improve(parts: Parts): Feature<Prefixed<'improve'>> {
  const { store, teams, notices } = parts;
  /** By team file. */
  const running = new Map<string, { steps: Steps; stopping: AbortController; ended: Promise<unknown> }>();

  async function start(input: ParsedInput<'improve.start'>): Promise<null> {
    const { pinned, search, work } = await prepare(parts, input);
    const { path } = pinned.document;
    const left = store.searches.of(path)?.open_run;
    const id =
      store.searches.claim(path, search) ?? fail('conflict', 'A search for this team is running already.');
    const stopping = new AbortController();
    const steps = new Steps(parts, pinned, id, search, stopping.signal);
    const ended = resultOf(async () => {
      const outcome = await resultOf(() =>
        stopLeftRun(parts, left).then(() => withAgentsKept(parts, pinned, () => work(steps))),
      );
      running.delete(path);
      if (outcome.ok) search.result = outcome.value;
      else if (!stopping.signal.aborted) search.problem = outcome.problem;
      search.progress = undefined;
      steps.save();
      store.searches.release(id);
    });
    running.set(path, { steps, stopping, ended });
    notices.post({ type: 'improve', team_path: path });
    return null;
  }

  async function stop(teamPath: string): Promise<null> {
    const own = running.get(teamPath);
    if (!own && store.searches.of(teamPath)?.owner)
      fail('conflict', 'Another Muster is running the search. Stop it there.');
    own?.stopping.abort();
    await own?.ended;
    return null;
  }

  async function discard(teamPath: string): Promise<null> {
    await stop(teamPath);
    store.searches.remove(teamPath);
    notices.post({ type: 'improve', team_path: teamPath });
    return null;
  }

  return {
    commands: {
      async 'improve.get'({ team_path }) {
        const stored = store.searches.of(realPath(team_path));
        // A search has counted its cases. So views that follow it read no table, and a broken check does not hide it.
        const cases = stored?.owner
          ? stored.cases
          : await usableCases(parts, realPath(team_path)).then(
              countOf,
              (error: unknown) => stored?.cases ?? Promise.reject(error),
            );
        return { cases, search: stored ? viewOf(stored) : null };
      },
      'improve.start': start,
      'improve.stop': ({ team_path }) => stop(realPath(team_path)),
      'improve.discard': ({ team_path }) => discard(realPath(team_path)),
      async 'improve.accept'({ team_path }) {
        const { path, team, revision } = await teams.readTrusted(team_path);
        const search = store.searches.of(path);
        const { changes = [] } = search?.result ?? {};
        const isSame = search?.version === (await versionOf(parts, await parts.starter.pin(path)));
        if (changes.length === 0) fail('not_found', 'There is no change to accept.');
        for (const { agent_id, agent_name, field, before } of changes) {
          const agent = team.agents.find(({ id }) => id === agent_id);
          if (field === 'model' ? !isSame : !agent || (agent[field] ?? '') !== before)
            fail(
              'conflict',
              `${field === 'model' ? 'The team' : agent_name} has been changed since the search began.`,
              {
                hint: 'Search again.',
              },
            );
        }
        await teams.save(path, withChanges(team, changes), revision);
        notices.post({ type: 'checks', team_path: path });
        return discard(path);
      },
      'improve.draft': ({ team_path, count, teacher, ticket }) =>
        parts.cancellations.run(ticket, async (signal) => {
          const { path, team } = await teams.readRunnable(team_path);
          const checks = (await listChecks(path)).flatMap(({ check }) => check ?? []);
          const cases = await usableCases(parts, path);
          const writer = await readerOf(parts, team, signal, undefined, teacher);
          return draftCases(writer, team, checks, cases, count);
        }),
    },
    ownRuns: {
      startedBy: ['improve.start'],
      followedBy: ['improve.stop', 'improve.discard'],
      isHere: (teamPath) => running.has(teamPath),
    },
    knownReply(run, task, stepId, input) {
      const { earlier } =
        [...running.values()].find(({ steps }) => steps.reusing?.runId === run.id)?.steps.reusing ?? {};
      return earlier && replyFrom(earlier, task, stepId, parts.secrets.hide(input));
    },
    runsDeleted: async () => store.searches.forgetDeletedRuns(),
    closing() {
      for (const { stopping } of running.values()) stopping.abort();
    },
  };
}
