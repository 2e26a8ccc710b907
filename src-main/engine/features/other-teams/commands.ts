import { nameKey } from '../../../domain/names';
import { fail, toProblem } from '../../../domain/problem';
import { missingInputs, valuesOf } from '../../../domain/team/inputs';
import type { LedgerEntry } from '../../../protocol/events/money';
import type { Listen, Publication } from '../../../protocol/frames/outside';
import { placeOf } from '../../agents/team-place';
import type { Handlers, Prefixed } from '../../feature';
import { realPath } from '../../teams/teams';
import { readCardAt } from './credentials';
import { Directory } from './directory';
import type { Parts } from './parts';
import { Publications } from './publications';

type CommandParts = Parts & { directory: Directory; publications: Publications };

const MAX_KEYS = 1000;

function publicationOf({ publications, store }: CommandParts, teamPath: string): Publication {
  const url = publications.urlOf(teamPath);
  const problem = url ? undefined : publications.faults.get(teamPath);
  return {
    url,
    problem,
    kept: store.callers.publications().get(teamPath),
    keys: store.callers.keys(teamPath),
  };
}

function changed(parts: CommandParts, teamPath: string): Publication {
  parts.notices.post({ type: 'publication' });
  return publicationOf(parts, teamPath);
}

async function publish(
  parts: CommandParts,
  teamPath: string,
  listen: Listen,
  names?: string[],
): Promise<number> {
  const document = await parts.teams.readRunnable(teamPath);
  const { team } = await parts.teams.unfold(document);
  const [unset] = missingInputs(team, valuesOf(team));
  if (unset)
    fail('team_invalid', `A caller cannot fill in the input "${unset}".`, { hint: 'Give it a default.' });
  const allow = await parts.starter.allowList({ ...placeOf(document), team }, names);
  parts.publications.faults.delete(teamPath);
  return parts.publications.publish(teamPath, listen, allow);
}

export const otherTeamsCommands: Handlers<Prefixed<'a2a' | 'directory' | 'ledger'>, CommandParts> = {
  async 'directory.list'({ teams, directory }, { team_path }) {
    if (team_path === undefined) return { agents: await directory.ownAgents(), problems: [] };
    const document = await teams.read(team_path);
    const place = placeOf(document);
    const [own, partners] = await Promise.all([
      directory.ownAgents(place),
      document.trusted ? directory.partnerAgents(place) : { agents: [], problems: [] },
    ]);
    return { agents: [...own, ...partners.agents], problems: partners.problems };
  },

  async 'directory.find'({ teams, directory }, { team_path, address, trust }) {
    return directory.find(placeOf(await teams.readTrusted(team_path, trust)), address);
  },

  'a2a.card': ({ secrets }, address) => readCardAt(secrets, address),

  'a2a.status': (parts, { team_path }) => publicationOf(parts, realPath(team_path)),

  async 'a2a.publish'(parts, { team_path, keep, allow, ...listen }) {
    const path = realPath(team_path);
    try {
      const port = await publish(parts, path, listen, allow);
      if (keep) parts.store.callers.keepPublication(path, { ...listen, port });
      return publicationOf(parts, path);
    } finally {
      parts.notices.post({ type: 'publication' });
    }
  },

  async 'a2a.unpublish'(parts, { team_path }) {
    const path = realPath(team_path);
    parts.store.callers.dropPublication(path);
    parts.publications.faults.delete(path);
    await parts.publications.unpublish(path);
    return changed(parts, path);
  },

  async 'a2a.restore'(parts) {
    for (const [path, listen] of parts.store.callers.publications()) {
      await publish(parts, path, listen).catch((error: unknown) =>
        parts.publications.faults.set(path, toProblem(error)),
      );
      parts.notices.post({ type: 'publication' });
    }
    return null;
  },

  async 'a2a.add_key'(parts, { team_path, name }) {
    const { teams, store } = parts;
    const { newKey, publicHalfOf } = await import('../../../a2a/keys');
    const { path } = await teams.readTrusted(team_path);
    const keys = store.callers.keys(path);
    if (keys.some((one) => nameKey(one.name) === nameKey(name)))
      fail('bad_input', `This team has a key for "${name}" already.`);
    if (keys.length >= MAX_KEYS) fail('too_large', `A team may have ${MAX_KEYS} keys.`);
    const key = newKey();
    const half = publicHalfOf(key);
    store.callers.addKey(path, { ...half, name, created_at: Date.now() });
    changed(parts, path);
    return { key_id: half.key_id, key };
  },

  'a2a.revoke_key'(parts, { team_path, key_id }) {
    parts.store.callers.revokeKey(realPath(team_path), key_id);
    return changed(parts, realPath(team_path));
  },

  'ledger.list'({ store }, { run_id }) {
    const debts = store.ledger
      .debts(run_id)
      .map((debt): LedgerEntry => ({ ...debt, side: 'buyer', state: 'owed' }));
    return [...debts, ...store.payments.entries(run_id)].toSorted((a, b) => b.at - a.at);
  },
};
