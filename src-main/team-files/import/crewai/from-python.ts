// A crew as its Python makes it: only the tasks that it lists, in that order, with the agents that they need.
import { fail } from '../../../domain/problem';
import { placeholdersIn } from '../../../domain/team/inputs';
import { foldWord } from '../../shape';
import { Draft } from '../draft';
import { Fields } from '../fields';
import { Func, Made, Unknown, type Value, describeSite, isPlain, itemsOf, madeOf } from '../python/values';
import { Arguments, nameOf } from './arguments';
import type { Kind } from './configs';
import type { FoundCrew, Project } from './find';
import { crewAsTeam } from './team';

const TYPES: Record<Kind, RegExp> = { agents: /^Agent$/, tasks: /^(Conditional)?Task$/ };

/** A crew's agents, or its tasks, each under a key of its own. */
class Members {
  readonly all = new Map<Made, { key: string; given: Arguments }>();
  /** The keys that the Python looks up, and the YAML lacks. */
  readonly missing: string[] = [];

  constructor(
    private readonly project: Project,
    private readonly crew: Made,
    private readonly kind: Kind,
  ) {}

  /** Undefined if the value is none of this kind. */
  add(value: Value): string | undefined {
    const made = this.find(value);
    if (!made || this.all.has(made)) return made && this.all.get(made)?.key;
    const given = new Arguments(this.project, made, this.kind);
    const config = given.values.get('config');
    if (config instanceof Unknown && config.keys.length > 0)
      return void this.missing.push(config.keys.at(-1)!);
    const stem = given.key ?? made.name ?? this.kind.slice(0, -1);
    const taken = new Set([...this.all.values()].map(({ key }) => foldWord(key)));
    let key = stem;
    for (let count = 2; taken.has(foldWord(key)); count++) key = `${stem}_${count}`;
    this.all.set(made, { key, given });
    return key;
  }

  keyOf(value: Value): string | undefined {
    const made = this.find(value);
    return made && this.all.get(made)?.key;
  }

  /** The entries of the usual YAML file, for a list that only a run would tell. */
  fromYaml(): Made[] {
    const file = this.project.configs.usual(this.kind, this.crew.site);
    const callee = new Unknown(this.kind === 'agents' ? 'Agent' : 'Task');
    const made = (config: Value): Made =>
      new Made(callee, { given: [], named: new Map([['config', config]]) }, this.crew.site);
    return file instanceof Map ? [...file.values()].map(made) : [];
  }

  /** YAML names one by its method. Its key is taken too. */
  private find(value: Value): Made | undefined {
    const { configs } = this.project;
    const { self } = this.crew;
    if (typeof value !== 'string')
      return [madeOf(value)].find((made) => made && TYPES[this.kind].test(made.type));
    const method = self && madeOf(configs.decorated(self, this.kind.slice(0, -1), value.trim())[0]);
    const isNamed = (name = ''): boolean => foldWord(name) === foldWord(value);
    return method ?? [...this.all].find(([made, { key }]) => isNamed(key) || isNamed(made.name))?.[0];
  }
}

function addListed(draft: Draft, members: Members, kind: Kind, list: Value | undefined): void {
  const listed = itemsOf(list) ?? (list === undefined ? [] : [list]);
  const unread = listed.filter((one) => members.add(one) === undefined);
  if (unread.length === 0) return;
  const written = members.all.size === 0 ? members.fromYaml() : [];
  for (const one of written) members.add(one);
  const cause =
    members.missing.length > 0
      ? `The Python asks for ${members.missing.join(', ')}, which ${kind}.yaml lacks.`
      : `Only a run would tell what ${unread.map(nameOf).join(', ')} adds to the crew's ${kind}.`;
  draft.note(
    `${cause} ${written.length > 0 ? `All in ${kind}.yaml are taken, in its order.` : 'That is left out.'}`,
  );
}

/** What the project has around its crews. */
function noteSurroundings(
  draft: Draft,
  { reader, configs, crews, flows }: Project,
  { made: { self }, inputs }: FoundCrew,
): void {
  for (const site of reader.syntaxFaults)
    draft.note(`${describeSite(site)} could not be read as Python. Check what it says.`);
  for (const path of configs.missing) draft.note(`The Python reads ${path}, which is not there.`);
  for (const flow of flows)
    draft.note(`The Flow ${flow} is left out, with what it does before, between and after its crews.`);
  if (crews.length > 1 && flows.length === 0)
    draft.note(
      `The project has ${crews.length} crews. Each becomes a team, and what the Python passes between them is left out.`,
    );
  for (const one of self?.type.members.values() ?? [])
    if (one instanceof Func && one.decorators.some((name) => name.endsWith('_kickoff')))
      draft.note(`The method ${one.name}, which runs before or after the crew, is left out.`);
  for (const name of placeholdersIn(draft.agents).filter(
    (one) => reader.placeholders.has(one) && !inputs.has(one),
  ))
    draft.note('The Python works it out as it runs, so it becomes an input.', `{${name}}`);
}

/** Tasks and agents that are written in Python or YAML, and that no crew of the project has. */
function noteUnlisted(
  draft: Draft,
  { reader, configs, crews }: Project,
  members: Record<Kind, Members>,
): void {
  const own = [...members.agents.all.values(), ...members.tasks.all.values()].map(({ given }) => given);
  const listed = crews.flatMap(({ made }) =>
    ['agents', 'tasks', 'manager_agent'].flatMap((key) => made.args.named.get(key) ?? []),
  );
  const used = [...listed.flatMap((one) => madeOf(one) ?? []), ...own.map(({ made }) => made)];
  const siteOf = ({ site, name }: Made): string => `${site.source.path} ${site.at} ${name}`;
  const sites = new Set(used.map(siteOf));
  const sources = new Set(own.map(({ made }) => made.site.source));
  const unused = reader.made.filter(
    (one) =>
      /^(Agent|(Conditional)?Task)$/.test(one.type) &&
      sources.has(one.site.source) &&
      !sites.has(siteOf(one)),
  );
  const entriesOf = (made: Made): string[] =>
    (['agents', 'tasks'] as const)
      .map((kind) => new Arguments({ reader, configs }, made, kind))
      .map(({ file, key }) => `${file} ${key}`);
  const taken = new Set([...used, ...unused].flatMap(entriesOf));
  const files = new Set(own.map(({ file }) => file));
  const written = [...configs.entries.values()].filter(
    ({ path, key }) => files.has(path) && !taken.has(`${path} ${key}`),
  );
  for (const name of [
    ...unused.map((one) => one.name ?? describeSite(one.site)),
    ...written.map(({ key }) => key),
  ])
    draft.note('No crew lists it, so it is left out.', name);
}

export function pythonCrew(project: Project, found: FoundCrew, name: string): Draft {
  const { made, inputs } = found;
  const crew = new Arguments(project, made, 'agents');
  const written = crew.take('name');
  const draft = new Draft(typeof written === 'string' ? written : name);
  const [agents, tasks] = [new Members(project, made, 'agents'), new Members(project, made, 'tasks')];
  const manager = crew.take('manager_agent');
  const managerKey = manager === undefined ? undefined : (agents.add(manager) ?? nameOf(manager));
  addListed(draft, agents, 'agents', crew.take('agents'));
  addListed(draft, tasks, 'tasks', crew.take('tasks'));

  const fieldsOf = (given: Arguments, about: string, more: object): Fields =>
    new Fields({ ...given.plain(draft, about), ...more }, given.file, given.key);
  const taskFields = [...tasks.all.values()].map(({ key, given }): [string, Fields] => {
    const [agent, context] = [given.take('agent'), given.take('context')];
    const earlier =
      context === null ? [] : (itemsOf(context) ?? (context === undefined ? undefined : [context]));
    const more = {
      agent: agent === undefined ? undefined : (agents.add(agent) ?? nameOf(agent)),
      context: earlier?.map((one) => tasks.keyOf(one) ?? madeOf(one)?.name ?? nameOf(one)),
    };
    return [key, fieldsOf(given, key, more)];
  });
  if (agents.all.size === 0)
    fail(
      'bad_input',
      `The crew in ${describeSite(made.site)} has no agent that can be read without running it.`,
    );
  const defaults = Object.fromEntries([...inputs].filter(([, value]) => isPlain(value)));
  crewAsTeam(draft, {
    agents: [...agents.all.values()].map(({ key, given }) => [key, fieldsOf(given, key, {})]),
    tasks: taskFields,
    settings: fieldsOf(crew, 'The crew', { manager_agent: managerKey, inputs: defaults }),
  });
  noteUnlisted(draft, project, { agents, tasks });
  noteSurroundings(draft, project, found);
  return draft;
}
