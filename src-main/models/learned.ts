// What a server has shown of a model by refusing a request. Few servers say beforehand what they take.
import type { ModelCapabilities, ResolvedModel } from '../protocol/team/model';
import { capabilitiesFrom } from './capabilities';
import { ServerRefusal, isOverflow, statedContext } from './http/refusal';
import { serversOf } from './pool';

/** A server may be started anew with other settings. */
const KEPT_MS = 600_000;
const UNWANTED = String.raw`(extra|unsupported|unknown|unrecognized|not (permitted|allowed|supported))`;

/** Each is a change to a request, with the words of a refusal that call for it. The first that fits is tried. */
const ADJUSTMENTS = {
  no_reasoning: new RegExp(String.raw`^(?=[^]*reasoning_content)[^]*${UNWANTED}`, 'i'),
  always_reasoning: /reasoning_content/,
  alternate: /alternate|role '?user'? after role '?tool|(user|assistant) role.*(first|start)/i,
  no_system: /system role.*not supported|developer instruction is not enabled/i,
  short_call_ids: /tool.call.id.*(length|must be|too long|pattern)/i,
  no_stream_options: /stream_options/,
  max_completion_tokens: /max_completion_tokens/,
  no_seed: /\bseed\b/,
  no_temperature: /\btemperature\b/,
  no_template_arguments: /chat_template_kwargs/,
  no_thinking_choice:
    /reasoning.?effort|thinking.?(budget|level|config|mode|\.type)|support.*thinking|thinking.*support|\beffort\b/i,
  strict_schema: /json_schema\.strict/,
  no_schema: /response_?(format|schema)|json.?(schema|mode)|output_(config\.)?format/i,
  no_json_mode: /response_format|json.?(object|mode)/i,
};
type Adjustment = keyof typeof ADJUSTMENTS;
export type Adjustments = ReadonlySet<Adjustment>;

interface Learned {
  adjustments: Set<Adjustment>;
  noTools?: boolean;
  contextTokens?: number;
  until: number;
}

const learned = new Map<string, Learned>();

function learnedOf(address: string, name: string): Learned {
  const key = `${address} ${name}`;
  const known = learned.get(key);
  const current =
    known && known.until > Date.now()
      ? known
      : { adjustments: new Set<Adjustment>(), until: Date.now() + KEPT_MS };
  learned.set(key, current);
  return current;
}

export function learnNoTools({ base_url }: ResolvedModel, name: string): void {
  learnedOf(base_url, name).noTools = true;
}

/** llama.cpp's server reports a chat template's complaint as a 500. */
function adjustmentFor(refusal: ServerRefusal, made: Adjustments): Adjustment | undefined {
  if (![400, 422, 500].includes(refusal.status)) return undefined;
  const all = Object.keys(ADJUSTMENTS) as Adjustment[];
  return all.find((one) => !made.has(one) && ADJUSTMENTS[one].test(refusal.message));
}

/** Makes a request, changed as often as a refusal names something that can be changed. What helped is kept. */
export async function adjusting<T>(
  { base_url }: ResolvedModel,
  name: string,
  request: (adjustments: Adjustments) => Promise<T>,
): Promise<T> {
  const known = learnedOf(base_url, name);
  const made = new Set(known.adjustments);
  for (;;) {
    try {
      const result = await request(made);
      for (const one of made) known.adjustments.add(one);
      return result;
    } catch (error) {
      if (!(error instanceof ServerRefusal)) throw error;
      if (isOverflow(error)) known.contextTokens = statedContext(error) ?? known.contextTokens;
      const next = isOverflow(error) ? undefined : adjustmentFor(error, made);
      if (!next) throw error;
      made.add(next);
    }
  }
}

/** The record, less whatever one of the model's servers has refused since. */
export function corrected(model: ResolvedModel, record: ModelCapabilities): ModelCapabilities {
  const all = serversOf(model).map((address) => learnedOf(address, record.name));
  const { tools, toolMode, schemas, contextTokens, replyTokens, pageChars } = capabilitiesFrom(model, {
    ...record,
    tools: record.tools && !all.some(({ noTools }) => noTools),
    schemas: record.schemas && !all.some(({ adjustments }) => adjustments.has('no_schema')),
    mostContextTokens: Math.min(record.contextTokens, ...all.map((one) => one.contextTokens ?? Infinity)),
    mostReplyTokens: record.replyTokens,
  });
  return { ...record, tools, toolMode, schemas, contextTokens, replyTokens, pageChars };
}
