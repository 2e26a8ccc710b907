import { dirname, relative, sep } from 'node:path';
import { toProblem } from '../../../domain/problem';
import { pathOfSubteam } from '../../../team-files/subteams';
import type { Core } from '../../core';
import { type Handlers, type Prefixed, withParts } from '../../feature';
import { realPath } from '../../teams/teams';

type Parts = Pick<Core, 'teams'>;

const COMMANDS: Handlers<Prefixed<'subteam'>, Parts> = {
  async 'subteam.read'({ teams }, { team_path, team }) {
    const outer = await teams.read(team_path);
    const document = await teams.read(realPath(pathOfSubteam(outer.path, team)));
    const reference = relative(dirname(outer.path), document.path).replaceAll(sep, '/');
    const node = { id: 'team', name: document.team.name, team: reference };
    const inputs = { ...document.team.inputs, ...outer.team.inputs };
    const problem = await teams
      .unfold({ ...outer, team: { ...outer.team, inputs, lead: node.id, agents: [node], edges: [] } })
      .then(() => undefined, toProblem);
    return { reference, document, problem };
  },
};

/** Reading a team that another is to use as a node. */
export const subteams = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });
