// A crew's YAML files as its Python sees them, and what CrewAI's decorators add to a class.
import { posix } from 'node:path';
import { isRecord } from '../../../domain/record';
import { foldWord } from '../../shape';
import { type Tree, folderOf } from '../../tree';
import { readData } from '../fields';
import type { Library, Reader } from '../python/reader';
import {
  type Dict,
  Func,
  Instance,
  Made,
  NO_ARGS,
  type Site,
  Unknown,
  type Value,
  madeOf,
} from '../python/values';

export type Kind = 'agents' | 'tasks';
const YAML = /\.ya?ml$/i;

export interface Entry {
  path: string;
  key: string;
}

export class Configs implements Library {
  /** The files that were read, by their paths. */
  readonly files = new Map<string, Value>();
  /** Where each top-level entry of those files is written. */
  readonly entries = new Map<Value, Entry>();
  /** The paths that the Python names, and that are not there. */
  readonly missing = new Set<string>();

  constructor(
    private readonly tree: Tree,
    private readonly reader: () => Reader,
  ) {}

  call(made: Made): Value | undefined {
    if (!/yaml.*\.(safe_|full_)?load$/i.test(made.callee.name)) return undefined;
    const written = textsIn(made).join('/');
    return YAML.test(written) ? this.load(written, made.site) : undefined;
  }

  attribute(instance: Instance, name: string): Value | undefined {
    const { type, attributes } = instance;
    const [, kind, isConfig] = /^(agents|tasks)(_config)?$/.exec(name) ?? [];
    const own = attributes.get(name) ?? type.members.get(name);
    if (!kind || !type.decorators.includes('CrewBase')) return undefined;
    if (!isConfig) return attributes.has(name) ? undefined : this.decorated(instance, kind.slice(0, -1));
    const written =
      own instanceof Map ? '' : own === undefined ? `config/${kind}.yaml` : textsIn(own).join('/');
    return YAML.test(written) ? this.load(written, { source: type.source, at: 0 }) : undefined;
  }

  /** The results of the methods that have this decorator, in order, or of the one with that name. */
  decorated(instance: Instance, decorator: string, name?: string): Value[] {
    return [...instance.type.members.values()].flatMap((member) =>
      member instanceof Func && member.decorators.includes(decorator) && (name ?? member.name) === member.name
        ? [this.reader().call(member.boundTo(instance), NO_ARGS, member.scope.siteOf(member.node))]
        : [],
    );
  }

  /** Where the Python does not show which file a key is looked up in, it is the usual one. */
  resolve(value: Value, kind: Kind, site: Site): Value {
    if (!(value instanceof Unknown) || value.keys.length === 0) return value;
    const file = this.usual(kind, site);
    const paths = value.keys.slice(-2).map((_, at, keys) => keys.slice(at));
    const found = paths.map((keys) =>
      keys.reduce<Value>((owner, key) => this.reader().item(owner, key) ?? value, file ?? value),
    );
    return found.find((one) => !(one instanceof Unknown)) ?? value;
  }

  /** The entry that a call was given with `**`. */
  unpackedIn(named: Dict): Entry | undefined {
    const isGiven = (entry: Value): boolean =>
      entry instanceof Map && entry.size > 0 && [...entry].every(([key, value]) => named.get(key) === value);
    return [...this.entries].find(([entry]) => isGiven(entry))?.[1];
  }

  usual(kind: Kind, site: Site): Value | undefined {
    const path = this.find(`config/${kind}.yaml`, site);
    return path === undefined ? undefined : this.read(path);
  }

  read(path: string): Value {
    const known = this.files.get(path);
    if (known !== undefined) return known;
    const value = asValue(readData(this.tree, path));
    this.files.set(path, value);
    for (const [key, entry] of value instanceof Map ? value : [])
      if (entry instanceof Map) this.entries.set(entry, { path, key });
    return value;
  }

  private load(written: string, site: Site): Value | undefined {
    const path = this.find(written, site);
    if (path === undefined) this.missing.add(written);
    return path === undefined ? undefined : this.read(path);
  }

  /** A path may be meant from any folder. So it is the nearest file that has the most of its last parts. */
  private find(written: string, { source }: Site): string | undefined {
    const partsOf = (path: string): string[] =>
      path
        .replace(YAML, '')
        .split(/[\\/]+/)
        .map(foldWord)
        .toReversed();
    const wanted = partsOf(written);
    const ranked = this.tree.paths
      .filter((path) => YAML.test(path) && partsOf(path)[0] === wanted[0])
      .map((path) => ({
        path,
        ups: posix.relative(folderOf(source.path), path).split('../').length,
        shared: partsOf(path).filter((part, at) => part === wanted[at]).length,
      }));
    return ranked.toSorted((a, b) => a.ups - b.ups || b.shared - a.shared || a.path.length - b.path.length)[0]
      ?.path;
  }
}

/** The texts from which a path or an open file was made, up to the file's name. */
function textsIn(value: Value | undefined, seen = new Set<Value>()): string[] {
  if (typeof value === 'string') return [value];
  const made = value instanceof Unknown ? value.owner : madeOf(value);
  if (!made || seen.has(made) || seen.size > 100) return [];
  seen.add(made);
  const texts = [made.callee, ...made.args.given].flatMap((part) => textsIn(part, seen));
  return texts.slice(0, texts.findLastIndex((text) => YAML.test(text)) + 1 || undefined);
}

function asValue(data: unknown): Value {
  if (Array.isArray(data)) return data.map(asValue);
  if (!isRecord(data)) return data as Value;
  return new Map(Object.entries(data).map(([key, value]) => [key.trim(), asValue(value)])) satisfies Dict;
}
