// Feeds a parser noise, and valid samples that were damaged or blown up. It must give a value or a named error.
// FUZZ_SECONDS gives each parser that long on a fresh seed, and also looks for time that grows faster than the input.
// SEED repeats such a run.
import { randomInt } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toProblem } from '../../src-main/domain/problem';
import { describePump, mutated, mutation, pump, pumped } from './mutations';

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.SEED ?? (SECONDS ? randomInt(2 ** 30) : 1));
const CASES_PER_PUMP = 10;
const PUMP_CHARS = 12_000;
/** Four times the input takes sixteen times as long where time is quadratic. */
const GROWTH = { input: 4, time: 9, leastMs: 100 };
/** What the runtime says of a bug, even where it was caught and given a code. */
const RAW_ERROR =
  /Cannot (read|convert|destructure|use 'in')|is not (a function|iterable)|call stack|Invalid (string|array) length/;

type Parse<Sample> = (text: string, sample: Sample) => unknown;

const recipe = fc.record({
  sample: fc.nat(),
  noise: fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 12 },
    fc.string({ unit: 'binary' }),
    fc.json(),
  ),
  mutations: fc.array(mutation, { minLength: 1, maxLength: 3 }),
  pump,
});

async function attempt(parse: () => unknown): Promise<{ fault?: string; ms: number }> {
  const began = process.cpuUsage();
  let fault: string | undefined;
  try {
    await parse();
  } catch (error) {
    const { code, message } = toProblem(error);
    if (code === 'internal' || !message || RAW_ERROR.test(message))
      fault = (error as Error).stack?.split('\n', 3).join(' ').slice(0, 500);
  }
  return { fault, ms: process.cpuUsage(began).user / 1000 };
}

/** A slow case is measured again, as a collection of garbage may have fallen into it. */
async function growthFault(parseAt: (chars: number) => unknown): Promise<string | undefined> {
  for (let round = 0; round < 2; round++) {
    const small = await attempt(() => parseAt(PUMP_CHARS));
    const large = await attempt(() => parseAt(PUMP_CHARS * GROWTH.input));
    if (large.fault || large.ms < Math.max(GROWTH.leastMs, small.ms * GROWTH.time)) return large.fault;
  }
  return 'Its time grows faster than its input.';
}

/** `cases` is how many CI tries. Each sample must itself be taken. */
export function fuzz<Sample extends { text: string }>(
  name: string,
  cases: number,
  samplesOf: () => Sample[] | Promise<Sample[]>,
  parse: Parse<Sample>,
): void {
  test(`${name}: a value or a named error`, { timeout: (90 + SECONDS * 2) * 1000 }, async () => {
    const samples = await samplesOf();
    for (const sample of samples) await parse(sample.text, sample);
    const faults = new Map<string, string>();
    const end = Date.now() + SECONDS * 1000;
    const isOver = (tried: number) => (SECONDS ? Date.now() > end : tried >= cases);
    let tried = 0;
    while (!isOver(tried)) {
      for (const one of fc.sample(recipe, { seed: SEED + tried, numRuns: CASES_PER_PUMP, unbiased: true })) {
        const sample = samples[one.sample % samples.length]!;
        const text = one.noise ?? one.mutations.reduce(mutated, sample.text);
        const { fault } = await attempt(() => parse(text, sample));
        if (fault) faults.set(fault, JSON.stringify(text).slice(0, 2000));
        if (++tried % CASES_PER_PUMP > 0) continue;
        const parseAt = (chars: number) => parse(pumped(sample.text, one.pump, chars), sample);
        const slow = SECONDS ? await growthFault(parseAt) : (await attempt(() => parseAt(PUMP_CHARS))).fault;
        if (slow) faults.set(`${slow} ${JSON.stringify(one.pump.unit)}`, describePump(sample.text, one.pump));
      }
    }
    if (SECONDS) console.log(`${name}: ${tried} cases from seed ${SEED}`);
    expect([...faults].map((fault) => fault.join('\n')).join('\n\n'), `seed ${SEED}`).toBe('');
  });
}

export const asSamples = (values: unknown[]) =>
  values.map((value) => ({ text: typeof value === 'string' ? value : JSON.stringify(value) }));
