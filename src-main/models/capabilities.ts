// From what a server says of a model, and the user's settings, to the one record that every default follows.
import type { ModelCapabilities, ResolvedModel } from '../protocol/team/model';

export type { ModelCapabilities };

const SMALL_BELOW_PARAMETERS = 5e9;
const SMALL_TEMPERATURE = 0.3;
const MOST_REPLY_TOKENS = 32_000;
const PAGE_CHARS = { least: 2000, small: 6000, most: 48_000 };

/** The tokens that a model may think for, where a server wants a number or a reply's limit must leave room. */
export const THINKING_TOKENS = { off: 0, low: 1024, medium: 4096, default: 8192, high: 16_384 };

/** What a provider has found out about a model. */
export interface ModelTraits extends Pick<
  ModelCapabilities,
  'name' | 'tools' | 'small' | 'schemas' | 'vision' | 'thinks' | 'hosted'
> {
  /** The context where the user sets none. */
  contextTokens: number;
  /** The largest context that can be had, if that is known. */
  mostContextTokens?: number;
  /** The longest reply that can be had, if that is known. */
  mostReplyTokens?: number;
  /** It cannot be told not to think. */
  alwaysThinks?: boolean;
}

/** A model of unknown size is not small. */
export function isSmall(parameters: number | undefined): boolean {
  return parameters !== undefined && parameters > 0 && parameters < SMALL_BELOW_PARAMETERS;
}

export function capabilitiesFrom(model: ResolvedModel, traits: ModelTraits): ModelCapabilities {
  const { name, tools, small, schemas, vision, thinks, hosted } = traits;
  const contextTokens = Math.min(
    model.context_tokens ?? traits.contextTokens,
    traits.mostContextTokens ?? Infinity,
  );
  const thinking = thinkingOf(model, traits);
  const suited = tools && !small ? 'native' : 'constrained';
  return {
    name,
    tools,
    toolMode: model.tool_mode === 'auto' ? suited : model.tool_mode,
    small,
    schemas,
    vision,
    thinks,
    thinking,
    hosted,
    contextTokens,
    replyTokens: Math.min(
      model.max_reply_tokens ?? MOST_REPLY_TOKENS,
      traits.mostReplyTokens ?? Infinity,
      Math.floor(contextTokens / 4),
    ),
    pageChars: pageCharsFor(contextTokens, small),
    // A model that thinks goes in circles at a low temperature.
    temperature: small && (!thinks || thinking === 'off') ? SMALL_TEMPERATURE : undefined,
  };
}

function thinkingOf(
  { thinking = 'auto' }: ResolvedModel,
  { hosted, alwaysThinks }: ModelTraits,
): ModelCapabilities['thinking'] {
  if (thinking === 'auto' && hosted) return 'default';
  if (thinking !== 'auto' && thinking !== 'off') return thinking;
  return alwaysThinks ? 'low' : 'off';
}

/** A page takes about a quarter of the context. A small model loses its task in a longer text, whatever its context. */
function pageCharsFor(contextTokens: number, small: boolean): number {
  const quarter = Math.floor((contextTokens * 0.75) / 1000) * 1000;
  return Math.max(PAGE_CHARS.least, Math.min(quarter, small ? PAGE_CHARS.small : PAGE_CHARS.most));
}

/** A hosted model may think without its service having said that it can. */
export function thinkingTokensOf({ thinks, hosted, thinking }: ModelCapabilities): number {
  return thinks || hosted ? THINKING_TOKENS[thinking] : 0;
}

interface Wishes {
  capabilities: ModelCapabilities;
  maxTokens?: number;
  temperature?: number;
}

/** For one call: the user's settings, or else the caller's wish, or else the record's default. */
export function samplingFor(
  model: ResolvedModel,
  { capabilities, maxTokens, temperature }: Wishes,
): { maxTokens?: number; temperature?: number; seed?: number } {
  return {
    // The caller wishes for a length of reply, and servers count thinking as part of that.
    maxTokens: model.max_reply_tokens ?? (maxTokens && maxTokens + thinkingTokensOf(capabilities)),
    temperature: model.temperature ?? temperature ?? capabilities.temperature,
    seed: model.seed,
  };
}
