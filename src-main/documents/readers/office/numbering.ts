// Word keeps no numbers in its text. They are counted here, since people refer to "clause 3.2".
import type { Element } from 'domhandler';
import { attribute, child, children } from './archive';

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(count: number): string {
  const [letters, value] = ROMAN.find(([, one]) => one <= count) ?? [];
  return value ? letters + roman(count - value) : '';
}

function written(count: number, format = 'decimal'): string {
  const [, letterCase, kind] = /^(upper|lower)(Letter|Roman)$/.exec(format) ?? [];
  if (!kind || count < 1 || count > 3999)
    return format === 'none' ? '' : String(count).padStart(format === 'decimalZero' ? 2 : 1, '0');
  const text =
    kind === 'Roman'
      ? roman(count)
      : String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  return letterCase === 'upper' ? text.toUpperCase() : text;
}

const having = (
  parent: Element | undefined,
  name: string,
  key: string,
  value: unknown,
): Element | undefined => children(parent, name).find((one) => attribute(one, key) === String(value));

export class Numbering {
  /** Lists that share a definition share their count. */
  private readonly counts = new Map<Element, number[]>();
  private readonly restarted = new Set<Element>();

  constructor(private readonly root: Element | undefined) {}

  /** The label of the next item in a list. */
  next(listId: string, level: number): string {
    const list = having(this.root, 'num', 'numId', listId);
    const named = having(this.root, 'abstractNum', 'abstractNumId', attribute(child(list, 'abstractNumId')));
    const link = attribute(child(named, 'numStyleLink'));
    const definition =
      (link &&
        children(this.root, 'abstractNum').find((one) => attribute(child(one, 'styleLink')) === link)) ||
      named;
    if (!definition) return '';
    const override = (at: number): Element | undefined => having(list, 'lvlOverride', 'ilvl', at);
    const setting = (at: number, name: string): string | undefined =>
      attribute(child(child(override(at), 'lvl') ?? having(definition, 'lvl', 'ilvl', at), name));
    const start = (at: number): number => Number(setting(at, 'start') ?? 1);
    const counts = (this.counts.get(definition) ?? []).slice(0, level + 1);
    const restart = child(override(level), 'startOverride');
    counts[level] =
      restart && !this.restarted.has(restart)
        ? Number(attribute(restart))
        : (counts[level] ?? start(level) - 1) + 1;
    if (restart) this.restarted.add(restart);
    this.counts.set(definition, counts);
    if (setting(level, 'numFmt') === 'bullet') return '-';
    return (setting(level, 'lvlText') ?? '').replace(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      return written(counts[at] ?? start(at), setting(at, 'numFmt'));
    });
  }
}
