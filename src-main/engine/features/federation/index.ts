import { fold } from '../../../domain/names';
import { fail, toProblem } from '../../../domain/problem';
import { missingInputs, valuesOf } from '../../../domain/team/inputs';
import type { Listen, Publication } from '../../../protocol/frames/outside';
import type { Context, Handlers, Prefixed } from '../../feature';
import { placeOf } from '../../teams/commands';
import { realPath } from '../../teams/teams';
import { resolveAllowList } from '../skills/allow-list';
import { readCardAt } from './credentials';

const MAX_KEYS = 1000;

function publicationOf({ outside, store }: Context, teamPath: string): Publication {
  const url = outside().doors.urlOf(teamPath);
  const problem = url ? undefined : outside().faults.get(teamPath);
  return {
    url,
    problem,
    kept: store.callers.publications().get(teamPath),
    keys: store.callers.keys(teamPath),
  };
}

function changed(context: Context, teamPath: string): Publication {
  context.runtime.notices.post({ type: 'publication' });
  return publicationOf(context, teamPath);
}

async function publish(
  context: Context,
  teamPath: string,
  listen: Listen,
  names?: string[],
): Promise<number> {
  const document = await context.teams.readRunnable(teamPath);
  const { team } = await context.teams.unfold(document);
  const [unset] = missingInputs(team, valuesOf(team));
  if (unset)
    fail('team_invalid', `A caller cannot fill in the input "${unset}".`, { hint: 'Give it a default.' });
  const allow = await resolveAllowList(context, { ...placeOf(document), team }, names);
  context.outside().faults.delete(teamPath);
  return context.outside().doors.publish(teamPath, listen, allow);
}

export const outsideCommands: Handlers<Prefixed<'a2a' | 'directory' | 'ledger'>> = {
  async 'directory.list'({ teams, outside }, { team_path }) {
    const { directory } = outside();
    if (team_path === undefined) return { agents: await directory.ownAgents(), problems: [] };
    const document = await teams.read(team_path);
    const place = placeOf(document);
    const [own, partners] = await Promise.all([
      directory.ownAgents(place),
      document.trusted ? directory.partnerAgents(place) : { agents: [], problems: [] },
    ]);
    return { agents: [...own, ...partners.agents], problems: partners.problems };
  },

  async 'directory.find'({ teams, outside }, { team_path, address, trust }) {
    const document = await teams.read(team_path);
    if (!trust) teams.requireTrust(document.path);
    return outside().directory.find(placeOf(document), address);
  },

  'a2a.card': ({ secrets }, address) => readCardAt(secrets, address),

  'a2a.status': (context, { team_path }) => publicationOf(context, realPath(team_path)),

  async 'a2a.publish'(context, { team_path, keep, allow, ...listen }) {
    const path = realPath(team_path);
    try {
      const port = await publish(context, path, listen, allow);
      if (keep) context.store.callers.keepPublication(path, { ...listen, port });
      return publicationOf(context, path);
    } finally {
      context.runtime.notices.post({ type: 'publication' });
    }
  },

  async 'a2a.unpublish'(context, { team_path }) {
    const path = realPath(team_path);
    context.store.callers.dropPublication(path);
    context.outside().faults.delete(path);
    await context.outside().doors.unpublish(path);
    return changed(context, path);
  },

  async 'a2a.restore'(context) {
    for (const [path, listen] of context.store.callers.publications()) {
      await publish(context, path, listen).catch((error: unknown) =>
        context.outside().faults.set(path, toProblem(error)),
      );
      context.runtime.notices.post({ type: 'publication' });
    }
    return null;
  },

  async 'a2a.add_key'(context, { team_path, name }) {
    const { teams, store } = context;
    const { newKey, publicHalfOf } = await import('../../../a2a/keys');
    const { path } = await teams.read(team_path);
    teams.requireTrust(path);
    const keys = store.callers.keys(path);
    if (keys.some((one) => fold(one.name) === fold(name)))
      fail('bad_input', `This team has a key for "${name}" already.`);
    if (keys.length >= MAX_KEYS) fail('too_large', `A team may have ${MAX_KEYS} keys.`);
    const key = newKey();
    const half = publicHalfOf(key);
    store.callers.addKey(path, { ...half, name, created_at: Date.now() });
    changed(context, path);
    return { key_id: half.key_id, key };
  },

  'a2a.revoke_key'(context, { team_path, key_id }) {
    context.store.callers.revokeKey(realPath(team_path), key_id);
    return changed(context, realPath(team_path));
  },

  'ledger.list': ({ store }, { run_id }) => store.ledger.debts(run_id),
};
