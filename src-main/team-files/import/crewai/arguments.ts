// The arguments of an `Agent`, a `Task` or a `Crew` in Python, as the values that its YAML would have.
import { foldWord } from '../../shape';
import type { Draft } from '../draft';
import {
  Class,
  type Dict,
  Func,
  Instance,
  Made,
  Unknown,
  type Value,
  describeSite,
  isPlain,
  itemsOf,
  lastName,
  madeOf,
} from '../python/values';
import type { Kind } from './configs';
import type { Project } from './find';

const TEXTS = ['role', 'goal', 'backstory', 'description', 'expected_output', 'output_file'];
/** LangChain's names for a model's settings. */
const MODEL_KEYS = /^[a-z]+_(?=api_(key|base)$)/;

/** The name of the environment variable that a value is read from, and its default. */
function fromEnvironment(value: Value): { name: string; otherwise?: Value } | undefined {
  if (value instanceof Unknown && lastName(value.name) === 'environ' && value.keys[0])
    return { name: value.keys[0] };
  if (!(value instanceof Made) || !/(^|\.)(getenv|environ\.get)$/.test(value.callee.name)) return undefined;
  const [name, otherwise] = value.args.given;
  return typeof name === 'string' ? { name, otherwise } : undefined;
}

export function nameOf(value: Value): string {
  if (value instanceof Made)
    return value.callee.name
      .replace(/^(crewai_tools|langchain\w*)\.(\w+\.)*(?=[A-Z])/, '')
      .split('.')
      .slice(-2)
      .join('.');
  if (value instanceof Instance) return value.type.name;
  return value instanceof Unknown || value instanceof Func || value instanceof Class
    ? value.name
    : String(value);
}

export class Arguments {
  /** Its YAML entry, with what the call gives laid over it. */
  readonly values: Dict;
  readonly file: string;
  readonly key?: string;

  constructor(
    private readonly project: Pick<Project, 'reader' | 'configs'>,
    readonly made: Made,
    kind: Kind,
  ) {
    const { configs } = project;
    const named = [...made.args.named].map(([key, value]): [string, Value] => [
      key,
      configs.resolve(value, kind, made.site),
    ]);
    const bases = named.flatMap(([key, value]) =>
      ['config', '**'].includes(key) && value instanceof Map ? [value] : [],
    );
    const given = named.filter(
      ([key, value]) => !bases.includes(value as Dict) && (value !== null || key === 'context'),
    );
    const entries = [...bases.flatMap((base) => [...base].filter(([, value]) => value !== null)), ...given];
    this.values = new Map(new Map(entries.map((entry) => [foldWord(entry[0]), entry])).values());
    const entry = configs.entries.get(bases[0] ?? null) ?? configs.unpackedIn(made.args.named);
    this.file = entry?.path ?? describeSite(made.site);
    this.key = entry?.key;
  }

  take(wanted: string): Value | undefined {
    const key = [...this.values.keys()].find((one) => foldWord(one) === foldWord(wanted)) ?? wanted;
    const value = this.values.get(key);
    this.values.delete(key);
    return value;
  }

  /** All that has not been taken. What only a run would tell is kept under a name that no setting has, and so is listed. */
  plain(draft: Draft, about: string): Record<string, unknown> {
    const convert = (key: string, value: Value): unknown => {
      if (/llm$/i.test(key)) return this.model(draft, about, this.named(value, 'llm'));
      if (/^tools$/i.test(key))
        return (itemsOf(value) ?? [value]).map((tool) => nameOf(this.named(tool, 'tool')));
      if (key === 'process' && value instanceof Unknown) return /^.*Process\.(\w+)$/.exec(value.name)?.[1];
      return plainOf(value) ?? (TEXTS.includes(key) ? this.project.reader.show(value) : undefined);
    };
    noteCondition(draft, about, this.made);
    return Object.fromEntries(
      [...this.values].map(([key, value]) => {
        const converted = convert(key, value);
        return converted === undefined ? [`${key} (in Python)`, true] : [key, converted];
      }),
    );
  }

  /** In YAML, a model or a tool may be the name of a decorated method. */
  private named(value: Value, decorator: string): Value {
    const { self } = this.made;
    return (
      (typeof value === 'string' && self && this.project.configs.decorated(self, decorator, value)[0]) ||
      value
    );
  }

  private model(draft: Draft, about: string, value: Value): unknown {
    const setting = (key: string, given: Value): unknown => {
      const variable = fromEnvironment(given);
      if (variable && key === 'api_key') return `\${env:${variable.name}}`;
      if (variable?.otherwise && /^(name|model|base_url|api_base)/.test(key))
        draft.note(`Its model's ${key} is the default, whatever ${variable.name} holds.`, about);
      return plainOf(variable ? (variable.otherwise ?? given) : given);
    };
    const made = fromEnvironment(value) ? undefined : madeOf(value);
    if (!made) return setting('name', value);
    noteCondition(draft, about, made);
    const [first] = made.args.given;
    const entries = [...(first === undefined ? [] : [['model', first] as const]), ...made.args.named];
    const settings = entries.flatMap(([written, given]): [string, unknown][] => {
      const key = written.replace(MODEL_KEYS, '');
      const converted = setting(key, given);
      return given === null
        ? []
        : [converted === undefined ? [`${key} (in Python)`, true] : [key, converted]];
    });
    if (!entries.some(([key]) => /^model(_name)?$/.test(key)))
      draft.note(`Its model, ${made.type}, is replaced by the app's default model.`, about);
    return {
      provider: made.type === 'LLM' ? undefined : made.type.replace(/^Chat/, ''),
      ...Object.fromEntries(settings),
    };
  }
}

function noteCondition(draft: Draft, about: string, { condition }: Made): void {
  if (condition)
    draft.note(`Only a run would settle what ${describeSite(condition)} does to it. Check it.`, about);
}

/** Undefined if any of it is known only in a run, or it is far deeper than a setting. */
function plainOf(value: Value, depth = 0): unknown {
  if (isPlain(value)) return value;
  const entries = value instanceof Map ? [...value] : Array.isArray(value) ? [...value.entries()] : undefined;
  if (!entries || depth > 3 || entries.length > 100) return undefined;
  const plain = entries.map(([key, item]) => [key, plainOf(item, depth + 1)]);
  if (plain.some(([, item]) => item === undefined)) return undefined;
  return Array.isArray(value) ? plain.map(([, item]) => item) : Object.fromEntries(plain);
}
