// The user is told once for each workspace and place that a model elsewhere will see the workspace.
import { basename } from 'node:path';
import { hasOwnModel } from '../../../domain/team/agents';
import { subteamOf } from '../../../domain/team/subteams';
import type { HostedNotice } from '../../../protocol/commands/privacy';
import { placeOf } from '../../agents/team-place';
import type { Core } from '../../core';
import type { Handlers, Prefixed } from '../../feature';
import { placeOfModel } from './model-place';

type Parts = Pick<Core, 'teams' | 'store' | 'secrets'>;

const MOST_REMEMBERED = 1000;

interface Sight {
  key: string;
  place: string;
  workspace: string;
  /** It is an outside program's, which reads by itself. */
  isDirect: boolean;
}

async function untold({ teams, store, secrets }: Parts, path: string, chosen?: string): Promise<Sight[]> {
  const document = await teams.readRunnable(path);
  const { team, subteams } = await teams.unfold(document);
  const { default_model, told_of_hosted = [] } = store.preferences.settings();
  const sights = team.agents.flatMap((agent): Sight[] => {
    const place = agent.acp
      ? `the service behind ${basename(agent.acp.command)}`
      : !hasOwnModel(agent) && placeOfModel(secrets, default_model, team, agent);
    const workspace = subteamOf({ subteams }, agent.id)?.workspace ?? chosen ?? placeOf(document).workspace;
    return place
      ? [{ key: `${place} ${workspace}`, place, workspace, isDirect: agent.acp !== undefined }]
      : [];
  });
  return sights.filter(({ key }) => !told_of_hosted.includes(key));
}

function noticeOf(sights: Sight[]): HostedNotice {
  const listed = (field: 'place' | 'workspace'): string =>
    new Intl.ListFormat('en').format(new Set(sights.map((sight) => sight[field])));
  const direct = sights.some(({ isDirect }) => isDirect)
    ? ' An outside coding agent reads by itself, also outside that folder. Only bubblewrap, on Linux, hides secret files from it.'
    : '';
  return {
    message: `A model at ${listed('place')} will see what this team reads in its workspace.`,
    hint: `That is ${listed('workspace')}, apart from secret files and the team's local_only paths.${direct}`,
  };
}

export const privacyCommands: Handlers<Prefixed<'privacy'>, Parts> = {
  async 'privacy.notice'(parts, { team_path, workspace, told }) {
    const sights = await untold(parts, team_path, workspace);
    if (sights.length === 0) return null;
    if (told) {
      const { preferences } = parts.store;
      const keys = new Set([
        ...(preferences.settings().told_of_hosted ?? []),
        ...sights.map(({ key }) => key),
      ]);
      preferences.changeSettings({ told_of_hosted: [...keys].slice(-MOST_REMEMBERED) });
    }
    return noticeOf(sights);
  },
};
