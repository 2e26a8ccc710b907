// Reads Hermes-style agent folders: a `config.yml` beside `skills`, one folder an agent.
import { posix } from 'node:path';
import { fail } from '../../domain/problem';
import type { Agent } from '../../protocol/team/team';
import { HERMES_TEAM_PLACE, HERMES_VERSION, providerBlock } from '../export/hermes';
import { copySkills, skillEntries, skillsIn } from '../skill-files';
import { slugOf } from '../slug';
import { type Tree, folderOf } from '../tree';
import { takeCompanions } from './companions';
import { Draft, titleOf } from './draft';
import { Fields, fieldsIn } from './fields';
import { modelOf } from './models';

/** A team has one skills folder, so a file whose name another agent has taken gets a new one. */
function takeSkills(draft: Draft, agent: Agent, tree: Tree, owners: Map<string, string>): string[] {
  const files = copySkills(tree, tree.paths, (text) => draft.note(text, agent.id));
  for (const link of tree.links) draft.note(`skills/${link} is a link, and is left out.`, agent.id);
  const topOf = (path: string): string => path.replace(/\/.*/, '');
  const differing = [...files].filter(([path, bytes]) => draft.skills.get(path)?.equals(bytes) === false);
  const clashes = new Set(differing.map(([path]) => topOf(path)));
  const renamed = (path: string): string =>
    clashes.has(topOf(path)) ? path.replace(/^_?/, `$&${slugOf(agent.id).replaceAll('-', '_')}_`) : path;
  for (const top of clashes)
    draft.note(`Another agent has a different skills/${top}, so this one is ${renamed(top)}.`, agent.id);
  for (const [path, bytes] of files) draft.skills.set(renamed(path), bytes);

  return skillEntries(tree).flatMap(({ path, names, unnamed }) => {
    if (unnamed)
      draft.note(
        `skills/${path} is copied, but names no skill that can be read without running it.`,
        agent.id,
      );
    for (const name of names) {
      if ((owners.get(name) ?? renamed(path)) !== renamed(path))
        draft.note(
          `Another agent has a different skill named ${name}. Rename one, or both use the same.`,
          agent.id,
        );
      else owners.set(name, renamed(path));
    }
    return names;
  });
}

function takeModel(draft: Draft, agent: Agent, config: Fields): void {
  const providers = config.child('llm_provider');
  const kind = providers.text('default') ?? Object.keys(providers.raw)[0];
  if (kind === undefined) return;
  if (!Object.keys(providers.raw).some((key) => key.toLowerCase() === kind.toLowerCase()))
    providers.refuse('default', `names "${kind}", but there is no such block beside it`);
  agent.model = modelOf(draft, agent.id, kind, providers.child(kind));
  for (const other of providers.unused())
    draft.note(`The provider "${other}" is not its default, and is left out.`, agent.id);
}

export function hermesTeam(tree: Tree, paths: string[]): Draft {
  const configs = paths.map((path) => ({ path, config: fieldsIn(tree, path) }));
  const own = configs.map(({ config }) => config.child('muster'));
  if (own.some((block) => (block.number('version') ?? 0) > HERMES_VERSION))
    fail('bad_input', 'A newer Muster exported these folders. Update Muster.');
  const head = own.find((block) => block.get('team'));
  const { edges = [], ...shared } = head?.child('team').raw ?? {};
  const parent = folderOf(paths.length > 1 ? folderOf(paths[0]!) : paths[0]!);
  const draft = new Draft(titleOf(posix.basename(parent) || tree.name));
  Object.assign(draft.rest, shared);

  const owners = new Map<string, string>();
  const joining: Agent[] = [];
  let host: Agent | undefined;
  for (const { path, config } of configs) {
    const [about, collaboration, muster] = [
      config.child('agent'),
      config.child('collaboration'),
      config.child('muster'),
    ];
    const isExport = muster.get('version') !== undefined;
    // An export's texts are taken to the letter.
    const text = (fields: Fields, ...keys: string[]): string | undefined => {
      const [trimmed, written] = [fields.text(...keys), fields.raw[keys[0]!]];
      return isExport && typeof written === 'string' ? written : trimmed;
    };
    const id = text(collaboration, 'agent_id') ?? (posix.basename(folderOf(path)) || tree.name);
    const name = text(about, 'name');
    const agent = draft.add(id, {
      name: name === id ? undefined : name,
      description: text(about, 'description'),
      instructions: text(about, 'instructions', 'system_prompt'),
      ...muster.child('agent').raw,
    });
    if (isExport && agent.id === id.trim()) agent.id = id;
    if (agent.id !== id)
      draft.note(`The id "${id}" is taken, so the agent of ${path} has this one.`, agent.id);
    const exported = isExport && JSON.stringify(providerBlock(draft.rest, agent));
    if (exported !== JSON.stringify(config.get('llm_provider'))) takeModel(draft, agent, config);
    const skills = takeSkills(draft, agent, skillsIn(tree, folderOf(path)), owners);
    if (!isExport && skills.length > 0) draft.give(agent, ...skills);
    if (collaboration.child('registry').flag('enabled')) host ??= agent;
    if (collaboration.flag('enabled') === false)
      draft.note('Its collaboration is off, so it has no edges.', agent.id);
    else if (!isExport || !head) joining.push(Object.assign(agent, { reach: 'registry' }));
    if (!isExport && collaboration.get('host', 'port', 'registry_url'))
      draft.note('Addresses and ports are left out: the agents of a team need none.');
    const unused = [about.unused(), collaboration.unused('host', 'port', 'registry_url'), config.unused()];
    draft.noteUnused(unused.flat(), agent.id);
  }

  const order = head?.list('order') ?? [];
  const place = ({ id }: Agent): number => (order.includes(id) ? order.indexOf(id) : order.length);
  draft.agents.sort((a, b) => place(a) - place(b));
  const lead = draft.agents.find(({ id }) => id === shared.lead) ?? host ?? draft.agents[0]!;
  draft.rest.lead = lead.id;
  const ids = new Set<unknown>(draft.agents.map(({ id }) => id));
  for (const edge of [edges].flat() as Draft['edges']) {
    if (ids.has(edge?.from) && ids.has(edge.to)) draft.edges.push(edge);
    else draft.note(`The edge from ${edge?.from} to ${edge?.to} is left out, since a folder is missing.`);
  }
  for (const agent of joining) draft.link(lead, agent, 'delegate');
  if (head) takeCompanions(draft, tree, folderOf(folderOf(paths[own.indexOf(head)]!)) + HERMES_TEAM_PLACE);
  else draft.shareModel();
  return draft;
}
