// A firing is a row of the journal that holds its run's id before there is a run. It is written in one transaction with
// what it uses up: a schedule's cursor, a file's record or an idempotency key. Only a trigger's oldest open firing may
// have a run, so each next step follows from the journal. The clock and the folders are polled, since timers stand
// still in a sleep and watchers miss what happens then.
import { derivedId } from '../../../bus/ids';
import { TRIGGER_CHAT } from '../../../domain/features/triggers/kinds';
import { fieldsOfBody } from '../../../domain/features/triggers/prompt';
import { fail, problem, refuseIf } from '../../../domain/problem';
import type { Firing } from '../../../protocol/commands/unattended/triggers';
import { TRIGGER_MAX } from '../../../protocol/team/trigger';
import { type Feature, type Handlers, type Prefixed, withParts } from '../../feature';
import { firingOf, webhooksIn } from './entries';
import type { Parts } from './parts';
import { TriggerRunner } from './runner';
import { scheduledFiring } from './schedules';
import { type WithRunner, entryIn, switchCommands } from './switches';

function firingWith({ store }: Parts, runId: string): Firing {
  const firing =
    store.firings.get(runId) ??
    fail('not_found', `No trigger has fired with the run "${runId.slice(0, 100)}".`);
  const paused = firing.state === 'waiting' && store.triggers.get(firing)?.paused;
  return paused ? { ...firing, error: paused } : firing;
}

/** If nothing is before it in line, its run has started by then. */
async function onceStarted(parts: WithRunner, runId: string): Promise<Firing> {
  parts.notices.post({ type: 'triggers' });
  parts.runner.runs.advanceAll();
  await parts.runner.runs.started(runId);
  return firingWith(parts, runId);
}

type Names = `trigger.${'served' | 'hook' | 'run_now' | 'firing' | 'cancel'}`;

const firingCommands: Handlers<Names, WithRunner> = {
  async 'trigger.served'({ runner: { served } }) {
    await served.refresh();
    return served.all().map(({ document, entries, servesModel }) => ({
      team_path: document.path,
      name: document.team.name,
      serves_model: servesModel,
      webhooks: webhooksIn(entries),
      triggers: entries.length,
    }));
  },

  async 'trigger.hook'(parts, { name, body, key: given }) {
    const { triggers, firings } = parts.store;
    const { served } = parts.runner;
    await served.refresh();
    const named = served.entries('webhook').filter(({ source }) => source === name);
    const entry = named[0] ?? fail('not_found', `There is no webhook "${name.slice(0, 100)}" here.`);
    if (named.length > 1) fail('team_invalid', `Several teams have the webhook "${name}".`);
    const firing = firingOf(parts, entry, fieldsOfBody(body));
    const key = given === undefined ? undefined : derivedId(given);
    const digest = entry.version + derivedId(firing.prompt);
    const runId = triggers.together(() => {
      const earlier = key === undefined ? undefined : firings.withKey(entry, key);
      // Once the prompt has been edited, nothing shows whether the body is the same.
      if (earlier?.digest.startsWith(entry.version) && earlier.digest !== digest)
        fail('duplicate_id', `That Idempotency-Key came with another body, for run ${earlier.run_id}.`);
      if (earlier) return earlier.run_id;
      refuseIf(triggers.get(entry)?.paused ?? undefined);
      if (firings.count(entry).waiting >= TRIGGER_MAX.waiting)
        fail('limit_reached', `${TRIGGER_MAX.waiting} calls of this webhook wait for their turn.`, {
          retryable: true,
        });
      firings.add({ ...firing, ...(key && { key, digest }) });
      return firing.run_id;
    });
    return onceStarted(parts, runId);
  },

  async 'trigger.run_now'(parts, { team_path, trigger_id }) {
    const { triggers, firings, claims } = parts.store;
    const entry = entryIn(await parts.teams.readRunnable(team_path), trigger_id);
    if (entry.kind !== 'schedule') fail('bad_input', 'Only a schedule can be run by hand.');
    await parts.runner.wake();
    const firing = { ...scheduledFiring(parts, entry, Date.now()), owner: claims.hostId };
    triggers.together(() => {
      if (firings.count(entry).open > 0)
        fail('conflict', 'The trigger’s last run has not ended.', { hint: 'Wait for it, or stop it.' });
      firings.add(firing);
    });
    const started = await onceStarted(parts, firing.run_id);
    refuseIf((started.chat_id === null && started.error) || undefined);
    return started;
  },

  'trigger.firing': (parts, { run_id }) => firingWith(parts, run_id),

  async 'trigger.cancel'(parts, { run_id }) {
    const { store, runner, api, notices } = parts;
    await runner.runs.started(run_id);
    const firing = firingWith(parts, run_id);
    if (firing.chat_id !== null) return api.call('run.stop', { run_id });
    const cause = problem('cancelled', 'It was stopped before its turn.');
    const dropped = store.triggers.together(() => store.firings.drop(firing, cause, run_id));
    if (dropped === 0 && firing.state === 'waiting')
      fail('conflict', 'Another Muster process is just starting the run.', { retryable: true });
    notices.post({ type: 'triggers' });
    return null;
  },
};

/** Runs that a schedule, a webhook or a new file starts. */
export function triggers(parts: Parts): Feature<Prefixed<'trigger'>> {
  const runner = new TriggerRunner(parts);
  return {
    commands: withParts({ ...parts, runner }, { ...switchCommands, ...firingCommands }),
    released: ({ state }) => void (state.start.chat_id.startsWith(TRIGGER_CHAT) && runner.runEnded()),
    close: () => runner.close(),
  };
}
