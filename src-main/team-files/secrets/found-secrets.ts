// The secrets of one export or import. What is found in one place is hidden in every other, so all of it is searched
// before any of it is written.
import { isRecord } from '../../domain/record';
import { isWordy } from '../../domain/secrets/harmless';
import { REFERENCE, hintsAtSecret } from '../../domain/secrets/names';
import { type Suspicion, replaceSecrets, schemeOf } from '../../domain/secrets/scan';
import { type Span, isSecretUnder, spansByPattern } from './patterns';
import { keysByRuleSet } from './rule-set';
import { ValueIndex } from './value-index';

export const HIDDEN = '[secret]';

export interface Found {
  value: string;
  label: string;
}

interface Entry extends Found {
  /** It is hidden only as a whole word, and not where it is one of Muster's own words or ids. */
  wordy: boolean;
}

interface HideOptions {
  isCode?: boolean;
  /** The key under which the text stands in a JSON value. */
  key?: string;
  by?: (secret: Found) => string;
}

/** Passwords of examples and fresh installs, which the text around them needs as words. */
const COMMONPLACE = /^(?:postgres(?:ql)?|password|secret|example|mongodb|default|docker|rabbitmq)$/i;
/** What teams and events are wired by. */
export const WIRING =
  /^(?:id|lead|from|to|kind|type|provider|team|role|status|via|mode|code|fate|cause|node|agent|skills|coordinator|abilities|\w+_id)$/;
const BATCH_CHARS = 250_000;
const WORD_CHAR = /\w/;

/** Each text in a JSON value, with the key that it stands under. Keys count as texts too. */
function* textsIn(value: unknown, key = ''): Iterable<[text: string, key: string]> {
  if (typeof value === 'string') yield [value, key];
  else if (Array.isArray(value)) for (const item of value) yield* textsIn(item, key);
  else if (isRecord(value)) {
    for (const [inner, item] of Object.entries(value)) {
      if (inner.length >= 16) yield [inner, 'id'];
      yield* textsIn(item, inner);
    }
  }
}

/** A bare `key` is a note's or a step's. A `signature` is a model's, which its server needs back. */
const MAY_LABEL = /._?key|token|secret|pass|pwd|cookie|credential|authorization/i;
const isSecretField = (key: string, text: string): boolean =>
  MAY_LABEL.test(key) && isSecretUnder(key, text.slice(schemeOf(text).length));

export class FoundSecrets {
  private readonly index = new ValueIndex<Entry>();
  /** The label of each secret that a search has come across. */
  readonly met = new Map<string, string>();

  /** `known` are the values of the secrets that this machine has. */
  constructor(known: Iterable<string> = []) {
    for (const value of known) this.add({ value, label: 'secret' });
  }

  /**
   * Takes the secrets that a team, or a part of one, holds by their place. A single word that is only under suspicion,
   * such as a server's `TABLE: orders`, is hidden elsewhere only with `everyWord`: a skill's code may need it.
   */
  addWrittenIn(part: unknown, level: Suspicion, everyWord = false): void {
    replaceSecrets(part, level, ({ label, value: written }) => {
      const value = written.slice(schemeOf(written).length);
      this.met.set(value, label);
      const isWord = /^[A-Za-z][a-z]{0,15}$/.test(value);
      if (!COMMONPLACE.test(value) && (everyWord || !isWord || hintsAtSecret(label)))
        this.add({ value, label });
      // Such as the password in an address, which a server may repeat by itself.
      this.addSpans(value, spansByPattern(value));
      return HIDDEN;
    });
  }

  /** Searches every text in these JSON values. */
  async search(values: Iterable<unknown>, isCode = false): Promise<void> {
    let batch = '';
    for (const value of values) {
      for (const [text, key] of textsIn(value)) {
        if (isSecretField(key, text))
          this.addSpans(text, [{ start: schemeOf(text).length, end: text.length, label: key }]);
        this.addSpans(text, spansByPattern(text, isCode));
        for (const { entry } of this.index.findIn(text)) this.met.set(entry.value, entry.label);
        if (text.length >= 16) batch += `${text}\n`;
        if (batch.length < BATCH_CHARS) continue;
        await this.addByRuleSet(batch);
        batch = '';
      }
    }
    if (batch) await this.addByRuleSet(batch);
  }

  hideInText(text: string, { isCode, key = '', by = () => HIDDEN }: HideOptions = {}): string {
    const spans: (Span & { value?: string })[] = [];
    for (const { start, end, entry } of this.index.findIn(text)) {
      const isInWord =
        WORD_CHAR.test(text[end] ?? '') || /(?<!\\)\w$/.test(text.slice(Math.max(0, start - 2), start));
      if (!entry.wordy || !(isInWord || WIRING.test(key))) spans.push({ start, end, ...entry });
    }
    for (const span of spansByPattern(text, isCode)) spans.push(span);
    if (isSecretField(key, text)) spans.push({ start: schemeOf(text).length, end: text.length, label: key });
    if (spans.length === 0) return text;

    const references = [...text.matchAll(REFERENCE)].map(
      ({ index, 0: { length } }) => [index, index + length] as const,
    );
    let [clean, at, next] = ['', 0, 0];
    for (const { start, end, label, value } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      while (next < references.length && references[next]![1] <= start) next++;
      const [from, to] = references[next] ?? [Infinity, 0];
      if (from <= start && end <= to) continue;
      // Of two that overlap, neither may show its end.
      if (start >= at) clean += text.slice(at, start) + by({ label, value: value ?? text.slice(start, end) });
      at = Math.max(at, end);
    }
    return clean + text.slice(at);
  }

  /** In every text and key of a JSON value. */
  hide<Value>(value: Value, key = ''): Value {
    if (typeof value === 'string') return this.hideInText(value, { key }) as Value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.hide(item, key)) as Value;
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([inner, item]) => [
        this.hideInText(inner, { key: 'id' }),
        this.hide(item, inner),
      ]),
    ) as Value;
  }

  private add({ value, label }: Found): void {
    const entry = { value, label, wordy: isWordy(value) && value.length < 16 };
    const escaped = JSON.stringify(value).slice(1, -1);
    // Half a surrogate pair has no form in an address.
    const encoded = /\p{Cs}/u.test(value) ? value : encodeURIComponent(value);
    for (const form of [value, escaped, encoded]) this.index.add(form, entry);
  }

  /** A word after `password=` is hidden where it stands, but may be needed elsewhere. */
  private addSpans(text: string, spans: Span[]): void {
    for (const { start, end, label } of spans) {
      const value = text.slice(start, end);
      if (!this.met.has(value)) this.met.set(value, label);
      if (!/^[A-Za-z_]{1,16}$/.test(value)) this.add({ value, label });
    }
  }

  private async addByRuleSet(text: string): Promise<void> {
    for (const [value, label] of await keysByRuleSet(text.replace(/\\[nrt]/g, '  '))) {
      this.add({ value, label });
      if (!this.met.has(value)) this.met.set(value, label);
    }
  }
}
