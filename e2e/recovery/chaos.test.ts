import { expect, test } from 'vitest';
import { chaos } from './chaos';

// bench/chaos.bench.ts is the same with 200 kills.
test.runIf(process.platform !== 'win32')(
  'random kills of agents and engine lose no message, repeat no side effect and leave no process',
  { timeout: 240_000 },
  async () => {
    const { engineKills, agentKills } = await chaos(8, 1);
    expect(Math.min(engineKills, agentKills)).toBeGreaterThan(0);
  },
);
