// Finds the crews that a project's Python makes, wherever it makes them.
import type { Tree } from '../../tree';
import { Reader } from '../python/reader';
import {
  Class,
  type Dict,
  Func,
  Instance,
  type Made,
  NO_ARGS,
  type Scope,
  type Value,
  itemsOf,
  madeOf,
} from '../python/values';
import { Configs } from './configs';

const MAY_MAKE_A_CREW = /\bcrewai\b|\bCrew\b|kickoff/;

export interface FoundCrew {
  made: Made;
  /** What it is started with. */
  inputs: Dict;
}

export interface Project {
  reader: Reader;
  configs: Configs;
  crews: FoundCrew[];
  /** Its classes that extend `Flow`. */
  flows: string[];
}

/** Calls the functions and methods that nothing has called. Those without parameters come first: they give the others theirs. */
function callTheRest(reader: Reader, modules: Scope[]): void {
  const own = modules.flatMap(({ names, source }) =>
    [...names.values()].filter(
      (one) => (one instanceof Func ? one.scope.source : one instanceof Class && one.source) === source,
    ),
  );
  const isLeft = (one: Value): one is Func =>
    one instanceof Func && !reader.wasCalled(one) && /crew|kickoff/i.test(one.scope.textOf(one.node));
  const call = (callee: Value, { scope, node }: Func): Value =>
    reader.call(callee, NO_ARGS, scope.siteOf(node));
  const takesSome = ({ node }: Func): number =>
    Number(Boolean(node.getChild('ParamList')?.getChild('VariableName')));
  for (const func of own.filter(isLeft).toSorted((a, b) => takesSome(a) - takesSome(b)))
    if (isLeft(func)) call(func, func);
  for (const type of own.filter((one) => one instanceof Class)) {
    let instance: Value | undefined;
    for (const method of type.members.values()) {
      if (!isLeft(method)) continue;
      instance ??= call(type, method);
      if (isLeft(method) && instance instanceof Instance)
        call(reader.attribute(instance, method.name), method);
    }
  }
}

/** Equal for a crew that is made twice, as by `run()` and `train()`. */
function signatureOf({ site, args }: Made, configs: Configs): string {
  const members = ['agents', 'tasks'].flatMap((key) => itemsOf(args.named.get(key)) ?? []).map(madeOf);
  const marks = members.map((one) => [
    one?.site.source.path,
    one?.site.at,
    one?.name,
    configs.entries.get(one?.args.named.get('config') ?? null),
  ]);
  return JSON.stringify([site.source.path, site.at, marks]);
}

export function readProject(tree: Tree, paths: string[]): Project {
  const configs: Configs = new Configs(tree, () => reader);
  const reader = new Reader(tree, configs);
  const modules = paths
    .filter((path) => MAY_MAKE_A_CREW.test(tree.read(path).toString()))
    .map((path) => reader.open(path));
  callTheRest(reader, modules);

  const crews = new Map<string, FoundCrew>();
  const found = new Map<Made | undefined, FoundCrew>();
  for (const made of reader.made) {
    if (made.type === 'Crew') {
      const signature = signatureOf(made, configs);
      const crew = crews.get(signature) ?? { made, inputs: new Map() };
      crews.set(signature, crew);
      found.set(made, crew);
    }
    const started = /^a?kickoff(_async)?$/.test(made.type) && found.get(made.callee.owner);
    const inputs = made.args.named.get('inputs') ?? made.args.given[0];
    if (started && started.inputs.size === 0 && inputs instanceof Map) started.inputs = inputs;
  }
  const flows = modules
    .flatMap(({ names }) => [...names.values()])
    .flatMap((one) =>
      one instanceof Class && one.bases.some((base) => /(^|\.)Flow($|\[)/.test(Object(base).name))
        ? one.name
        : [],
    );
  return { reader, configs, crews: [...crews.values()], flows: [...new Set(flows)] };
}
