import { expect, onTestFinished, test, vi } from 'vitest';
import { whileHeld } from './held-files';

test.each([
  ['win32', 'EPERM', 2],
  ['win32', 'ENOENT', 1],
  ['linux', 'EPERM', 1],
] as const)('on %s, work that fails once with %s is tried %i times', async (platform, code, tries) => {
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  const work = vi.fn().mockRejectedValueOnce({ code }).mockResolvedValue(undefined);
  await whileHeld(work).catch(() => {});
  expect(work).toHaveBeenCalledTimes(tries);
});
