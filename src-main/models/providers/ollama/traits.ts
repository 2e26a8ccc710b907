// What Ollama's `/api/show` says of a model.
import type { ShowResponse } from 'ollama';
import { isLoopback } from '../../../domain/addresses';
import { type ModelTraits, isSmall } from '../../capabilities';
import { hasAppleGpu, machineMemory } from '../../catalog';
import { type Machine, localContextTokens, shapeOf } from '../../local-context';

/** Ollama does not say how much memory it has, so one on another machine is taken to have this much. */
const OTHER_MACHINE: Machine = { memoryBytes: 16 * 2 ** 30, gpu: true };
const CLOUD_CONTEXT_TOKENS = 128_000;
const SCALES: Record<string, number> = { K: 1e3, M: 1e6, B: 1e9, T: 1e12 };

/** These take a level of thinking, and none of the levels is off. */
export const takesLevel = (name: string): boolean => /gpt-?oss/i.test(name);

/** From a size such as `4.0B`. */
function parametersIn(size = ''): number | undefined {
  const [, count, scale = ''] = /^([\d.]+)([KMBT])$/.exec(size) ?? [];
  return Number(count) * (SCALES[scale] ?? NaN) || undefined;
}

/** From a level such as `Q4_K_M` or `F16`. Scales take about a bit more. */
const bytesPerWeight = (level = ''): number => (Number(/\d+/.exec(level)?.[0] ?? 4) + 1) / 8;

export function traitsOf(
  name: string,
  address: string,
  shown: Partial<ShowResponse>,
  thinkingOff: boolean,
): ModelTraits {
  const { template = '', modelfile = '', details } = shown;
  // The package's types have this as a Map, which it is not.
  const info: Record<string, unknown> = { ...(shown.model_info as object) };
  const parameters = Number(info['general.parameter_count']) || parametersIn(details?.parameter_size);
  const shape = shapeOf((key) => info[key]);
  const has = (capability: string): boolean => shown.capabilities?.includes(capability) ?? false;
  const [small, thinks, hosted] = [
    isSmall(parameters),
    has('thinking'),
    'remote_host' in shown && Boolean(shown.remote_host),
  ];
  const alwaysThinks =
    thinks &&
    (takesLevel(name) || (template.includes('<think>') && !/\.Think\b|enable_thinking/.test(template)));
  // With a built-in parser, the grammar starts only once a thought has ended, and so never if there is none.
  const waitsForThought = thinks && !alwaysThinks && thinkingOff && /^PARSER (?!gemma4)/m.test(modelfile);
  const isHere = isLoopback(new URL(address).hostname);
  const machine = isHere ? { memoryBytes: machineMemory(), gpu: hasAppleGpu() } : OTHER_MACHINE;
  const weightBytes = (parameters ?? 0) * bytesPerWeight(details?.quantization_level);
  return {
    name,
    tools: has('tools'),
    small,
    schemas: !hosted && !waitsForThought,
    vision: has('vision'),
    thinks,
    alwaysThinks,
    hosted,
    contextTokens: hosted
      ? (shape.trainedTokens ?? CLOUD_CONTEXT_TOKENS)
      : localContextTokens({ ...shape, small, weightBytes }, machine),
    mostContextTokens: shape.trainedTokens,
  };
}
