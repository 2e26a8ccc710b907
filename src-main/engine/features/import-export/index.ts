import { fail } from '../../../domain/problem';
import { omit } from '../../../domain/record';
import { readText, revisionOf } from '../../../team-files/file';
import type { Core } from '../../core';
import { type Feature, type Handlers, type Prefixed, withParts } from '../../feature';
import { realPath } from '../../teams/teams';
import { TeamWatch } from './team-watch';

type Parts = Pick<Core, 'teams' | 'secrets' | 'agentSetup' | 'openTeam' | 'notices'>;

// Loaded at first use, so that the engine starts without the converters.
const importing = () => import('../../../team-files/import');

const COMMANDS: Handlers<Prefixed<'exchange' | 'source' | 'version'>, Parts & { teamWatch: TeamWatch }> = {
  async 'exchange.preview'(_, { source }) {
    const found = await (await importing()).importTeams(source);
    return found.map((one) => omit(one, 'text', 'skills', 'checks', 'inner'));
  },

  async 'exchange.import'({ teams }, { source, index }) {
    const found = (await (await importing()).importTeams(source))[index];
    return found ? teams.adopt(found) : fail('not_found', 'The files have changed, and that team is gone.');
  },

  async 'exchange.export'({ teams, secrets, agentSetup }, { path, format }) {
    const [{ packTeam }, { zip }] = await Promise.all([
      import('../../../team-files/export/pack'),
      import('../../../team-files/export/archive'),
    ]);
    const document = await teams.read(path);
    const { file_name, content, notes } = await packTeam(document, format, {
      foldersOf: (teamPath) => agentSetup.foldersOf(teamPath),
      // What another's team refers to is not looked up in this machine's environment.
      secretsOf: (all) => secrets.known(document.trusted ? all : null),
      nameOfSecret: (value) => secrets.nameOf(value),
    });
    const isText = typeof content === 'string';
    const bytes = isText ? Buffer.from(content) : await zip(content);
    return { file_name, notes, base64: bytes.toString('base64'), files: isText ? [] : [...content.keys()] };
  },

  'exchange.schema': async () => (await import('../../../team-files/json-schema')).teamJsonSchema(),

  'source.read': (_, { path }) => readText(path).then((text) => ({ text, revision: revisionOf(text) })),
  'source.save': async (parts, { path, text, revision }) =>
    parts.openTeam.follow(await parts.teams.saveText(path, text, revision)),
  'source.watch'({ teamWatch }, { path }) {
    teamWatch.add(realPath(path));
    return null;
  },

  'version.list': ({ teams }, { path }) => teams.versions.list(realPath(path)),
  'version.read': ({ teams }, { path, id }) => teams.versions.read(realPath(path), id),
  'version.restore': async (parts, { path, id }) =>
    parts.openTeam.follow(await parts.teams.restore(path, id)),
};

/** Importing and exporting teams, and a team file's text and earlier versions. */
export function importExport(parts: Parts): Feature<keyof typeof COMMANDS> {
  const teamWatch = new TeamWatch(async (path) => {
    const file = await parts.teams.read(path).catch(() => undefined);
    parts.notices.post({ type: 'team', path, revision: file?.revision });
  });
  return { commands: withParts({ ...parts, teamWatch }, COMMANDS), close: () => teamWatch.close() };
}
