// 200 kills of agents and engine, which take some minutes. It fails on a lost message, a repeated side effect or an
// orphan. SEED picks other kills.
import { test } from 'vitest';
import { chaos } from '../e2e/recovery/chaos';

test('200 random kills', { timeout: 1_800_000 }, async () => {
  console.log(await chaos(200, Number(process.env.SEED ?? 1)));
});
