import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { problem } from '../domain/problem';
import { mergeModel } from '../domain/team/model-layers';
import { normalizeOpenAiAddress } from './http/addresses';
import { secondsToWait } from './http/refusal';
import { MAX_OVERTAKEN, ModelSlots } from './slots';
import { ThinkingFilter, splitThinking } from './thinking';

test.each([
  ['', 'http://127.0.0.1:1234/v1'],
  ['localhost:8080/', 'http://localhost:8080/v1'],
  ['box.lan', 'http://box.lan:1234/v1'],
  ['api.example.com', 'https://api.example.com/v1'],
  ['example.com/api/v1/', 'https://example.com/api/v1'],
  ['https://example.com/v1beta/openai/', 'https://example.com/v1beta/openai'],
])('the OpenAI address %j is %s', (typed, address) => {
  expect(normalizeOpenAiAddress(typed)).toBe(address);
});

test('a key stays with its server, and a price with its model', () => {
  const hosted = { provider: 'openai' as const, name: 'a', base_url: 'x', api_key: 'k', price: { input: 1 } };
  expect(mergeModel(hosted, { name: 'b' })).toEqual({ ...hosted, name: 'b', price: undefined });
  expect(mergeModel(hosted, { base_url: 'y' }).api_key).toBeUndefined();
  expect(mergeModel({ ...hosted, base_url: undefined }, { base_url: 'y' }).api_key).toBeUndefined();
  expect(mergeModel(hosted, { provider: 'ollama' })).toEqual({ provider: 'ollama' });
  expect(mergeModel({}, { ...hosted, seed: 1 }, { provider: 'ollama' })).toEqual({
    provider: 'ollama',
    seed: 1,
  });
  expect(mergeModel({ provider: 'embedded', name: 'a' }, { base_url: 'y' })).toEqual({ base_url: 'y' });
});

test('Retry-After is seconds or a date', () => {
  const headers = ['3', 'Thu, 01 Jan 1970 00:01:00 GMT', 'soon', null];
  expect(headers.map((header) => secondsToWait(header, 0))).toEqual([3, 60, undefined, undefined]);
});

test('thinking is told from text however the stream is split, and a later tag is text', () => {
  const pieces = fc.array(fc.constantFrom('<think>', '</think>', '<', 'think>', '</', ' ', 'a'));
  fc.assert(
    fc.property(pieces, (parts) => {
      const seen = { text: '', thinking: '' };
      const filter = new ThinkingFilter((channel, text) => void (seen[channel] += text));
      for (const part of [' ', ...parts]) filter.add(part);
      filter.end();
      expect(seen).toEqual(splitThinking(` ${parts.join('')}`));
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(splitThinking('Hm.\n</think>\n\nYes')).toEqual({ thinking: 'Hm.\n', text: 'Yes' });
  expect(splitThinking('Use <think>a</think>').text).toBe('Use <think>a</think>');
});

async function orderOf(models: string[]): Promise<number[]> {
  const slots = new ModelSlots();
  const order: number[] = [];
  const releases = models.map((name, at) =>
    slots.request({ name, base_url: 's', concurrency: 1 }, () => order.push(at)),
  );
  for (const at of order) await Promise.resolve(releases[at]!());
  return order;
}

test('waiting calls are grouped by model, and none is overtaken without end', async () => {
  expect(await orderOf(['a', 'b', 'a', 'b', 'a'])).toEqual([0, 2, 4, 1, 3]);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom('a', 'b', 'c'), { size: 'medium' }), async (models) => {
      const order = await orderOf(models);
      expect(order).toHaveLength(models.length);
      for (const [place, at] of order.entries())
        expect(order.slice(0, place).filter((other) => other > at).length).toBeLessThanOrEqual(MAX_OVERTAKEN);
    }),
    { seed: 1 },
  );
});

test('calls wait in the queue while their server has asked for a pause', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const slots = new ModelSlots();
  const wanted = { name: 'a', base_url: 's', concurrency: 4 };
  slots.request(wanted, () => {})({ ...problem('model_busy', 'Busy'), retry_after_seconds: 60 });
  const start = vi.fn<() => void>();
  slots.request(wanted, start);
  await vi.advanceTimersByTimeAsync(59_000);
  expect(start).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1000);
  expect(start).toHaveBeenCalledOnce();
});
