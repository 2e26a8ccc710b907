import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { WriteTimes } from './write-times';

test.runIf(WriteTimes.of(tmpdir()))(
  'processes that end while they are counted are not taken to write',
  () => {
    const loop = spawn('sh', ['-c', 'while :; do env true; done'], { stdio: 'ignore' });
    onTestFinished(() => void loop.kill());
    const times = WriteTimes.of(tmpdir())!;
    const sample = (count: number) => {
      for (let left = count; left > 0; left--) times.sample();
      return Date.now();
    };
    const [from, to] = [sample(50), sample(400)];
    sample(50);
    expect(times.wasQuiet('any', from, to)).toBe(true);
  },
);
