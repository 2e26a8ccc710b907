// Switching triggers on and off, and how they stand.
import { attempt } from '../../../domain/attempt';
import { timesAfter } from '../../../domain/features/triggers/schedule';
import { fail, problem } from '../../../domain/problem';
import type { TeamDocument } from '../../../protocol/api';
import type { TriggerStatus } from '../../../protocol/commands/unattended/triggers';
import type { Handlers } from '../../feature';
import { type Entry, MODEL_SWITCH, entriesOf, webhooksIn } from './entries';
import type { Parts } from './parts';
import type { TriggerRunner } from './runner';
import type { Served } from './served';

const SHOWN = { times: 3, firings: 100 };
const UNPAUSED = { paused: null, failures: 0 };

export type WithRunner = Parts & { runner: TriggerRunner };

export function entryIn(document: TeamDocument, id: string): Entry {
  return (
    entriesOf(document).find(({ trigger_id }) => trigger_id === id) ??
    fail('not_found', `${document.team.name} has no trigger "${id}".`)
  );
}

/** Each address must lead to one team. */
function refuseClashes(offers: Served[]): void {
  const owners = new Map<string, string>();
  for (const { document, entries, servesModel } of offers) {
    const names = webhooksIn(entries).map((name) => `the webhook "${name}"`);
    for (const name of servesModel ? [...names, `the name "${document.team.name}"`] : names) {
      const owner = owners.get(name) ?? document.path;
      if (owner !== document.path)
        fail('duplicate_id', `Both ${owner} and ${document.path} have ${name}.`, { hint: 'Rename one.' });
      owners.set(name, owner);
    }
  }
}

function statusOf({ store, runner }: WithRunner, entry: Entry): TriggerStatus {
  const { trigger_id, version, index, trigger, document } = entry;
  const { approved = null, host = null, paused = null } = store.triggers.get(entry) ?? {};
  const issue = document.issues.find(({ path }) => path[0] === 'triggers' && path[1] === index);
  const fault = runner.served.entryOf(entry) && runner.faults.of(entry);
  const next =
    entry.kind === 'schedule' && !issue && attempt(() => timesAfter(trigger, Date.now(), SHOWN.times));
  return {
    trigger_id,
    version,
    index,
    trigger,
    on: approved === version,
    changed: approved !== null && approved !== version,
    hosted: store.claims.isAlive(host),
    paused,
    fault: issue ? problem('team_invalid', issue.message) : (fault ?? null),
    next: next || [],
    waiting: store.firings.count(entry).waiting,
  };
}

async function changed({ notices, runner }: WithRunner): Promise<null> {
  await runner.wake();
  notices.post({ type: 'triggers' });
  return null;
}

type Names = `trigger.${'list' | 'switch' | 'serve_model' | 'resume' | 'restore' | 'host'}`;

export const switchCommands: Handlers<Names, WithRunner> = {
  async 'trigger.list'(parts, { team_path }) {
    const { triggers, firings } = parts.store;
    const document = await parts.teams.read(team_path);
    return {
      triggers: entriesOf(document).map((entry) => statusOf(parts, entry)),
      history: firings.history(document.path, SHOWN.firings),
      serves_model: Boolean(triggers.get({ team_path: document.path, trigger_id: MODEL_SWITCH })?.approved),
    };
  },

  async 'trigger.switch'(parts, { team_path, trigger_id, version, on }) {
    const { teams, store, runner } = parts;
    const { triggers, firings, claims } = store;
    const document = await (on ? teams.readRunnable(team_path) : teams.read(team_path));
    const entry = entryIn(document, trigger_id);
    if (on && entry.version !== version) fail('conflict', 'The trigger has been changed meanwhile.');
    if (on) refuseClashes([...runner.served.all(), { document, entries: [entry], servesModel: false }]);
    triggers.together(() => {
      const { approved = null, host = null } = triggers.get(entry) ?? {};
      // What came to pass while it was off is not caught up.
      if (!claims.isAlive(host) && (!on || approved === null)) {
        if (!on) firings.drop(entry, problem('cancelled', 'The trigger was switched off.'));
        triggers.change(entry, { cursor: null, root: null });
        triggers.forgetFiles(entry);
      }
      triggers.change(entry, { approved: on ? version : null, ...UNPAUSED });
    });
    return changed(parts);
  },

  async 'trigger.serve_model'(parts, { team_path, on }) {
    const { teams, store, runner } = parts;
    const document = await (on ? teams.readRunnable(team_path) : teams.read(team_path));
    if (on) refuseClashes([...runner.served.all(), { document, entries: [], servesModel: true }]);
    store.triggers.change(
      { team_path: document.path, trigger_id: MODEL_SWITCH },
      { approved: on ? 'on' : null },
    );
    return changed(parts);
  },

  async 'trigger.resume'({ teams, store, notices }, { team_path, trigger_id }) {
    store.triggers.change(entryIn(await teams.read(team_path), trigger_id), UNPAUSED);
    notices.post({ type: 'triggers' });
    return null;
  },

  async 'trigger.restore'({ runner }) {
    runner.served.followsSwitches = true;
    await runner.wake();
    return null;
  },

  async 'trigger.host'(parts, { team_paths, ...terms }) {
    const { teams, store, starter, runner } = parts;
    const documents = await Promise.all(team_paths.map((path) => teams.readRunnable(path)));
    refuseClashes(
      documents.map((document) => ({ document, entries: entriesOf(document), servesModel: true })),
    );
    for (const document of documents) {
      // A mistyped name must fail now, and not in every run.
      const { team, subteams } = await teams.unfold(document);
      await starter.allowList({ ...starter.placeOf(document, {}), team, subteams }, terms.allow);
    }
    for (const document of documents) {
      for (const entry of entriesOf(document)) store.triggers.change(entry, UNPAUSED);
      runner.served.name(document.path, terms);
    }
    return changed(parts);
  },
};
