// One chat call through a provider of the AI SDK.
import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider';
import { ProblemError } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import type { JsonSchema, ModelCapabilities, ModelReply, ResolvedModel } from '../../protocol/team/model';
import { samplingFor } from '../capabilities';
import { type Adjustments, adjusting, learnNoTools } from '../learned';
import type { ChatRequest } from '../provider';
import { parseLoosely } from '../repair';
import { closed } from '../schemas';
import { portableSchema } from '../tool-schema';
import { mergedTurns, withSchemaInWords } from '../turns';
import { causeOf, explainFailure } from './errors';
import { wireName, withWireKeys } from './names';
import { promptOf } from './prompt';
import { readReply } from './reply';

/** Services want an object at a schema's top, so any other value goes under this key. */
const WRAPPER = 'next';
const PLAIN_ID = /^[\w-]{1,64}$/;
const SHORT_ID = /^[a-zA-Z\d]{9}$/;

export interface SdkCall {
  capabilities: ModelCapabilities;
  /** `default` where the service has refused a choice. */
  thinking: ModelCapabilities['thinking'];
  adjustments: Adjustments;
  options: LanguageModelV3CallOptions;
  /** This try's own, which the SDK passes to its `fetch`. */
  signal: AbortSignal;
}

/** What is particular to one API. */
export interface Api {
  /** The SDK's model for a call, and the call's options with the API's own added. */
  prepare(call: SdkCall): {
    language: LanguageModelV3;
    options: LanguageModelV3CallOptions;
    /** Adds to the reply what the SDK passed over. */
    complete?: (reply: ModelReply) => void;
  };
  /** The call ids that it takes, where these are more than letters, digits, `_` and `-`. */
  callIds?: RegExp;
}

const isWrapped = (format: JsonSchema | undefined): boolean =>
  format !== undefined && format.type !== 'object';

function wrapped(format: JsonSchema): JsonSchema {
  const { $defs, ...inner } = format;
  return { ...closed({ [WRAPPER]: inner }), $defs };
}

function unwrapped(reply: ModelReply): ModelReply {
  const parts = reply.parts.map((part) => {
    const value = part.type === 'text' ? parseLoosely(part.text) : undefined;
    return isRecord(value) && WRAPPER in value ? { ...part, text: JSON.stringify(value[WRAPPER]) } : part;
  });
  return { ...reply, parts };
}

function optionsOf(
  model: ResolvedModel,
  request: ChatRequest,
  api: Api,
  adjustments: Adjustments,
): LanguageModelV3CallOptions {
  const { format, tools } = request;
  const { maxTokens, temperature, seed } = samplingFor(model, request);
  const schema = format && isWrapped(format) ? wrapped(format) : format;
  const enforced = request.capabilities.schemas && !adjustments.has('no_schema');
  const messages = schema && !enforced ? withSchemaInWords(request.messages, schema) : request.messages;
  const callIds = adjustments.has('short_call_ids') ? SHORT_ID : (api.callIds ?? PLAIN_ID);
  return {
    prompt: promptOf(mergedTurns(messages, adjustments), callIds),
    tools: tools?.map(({ name, description, parameters }) => ({
      type: 'function',
      name: wireName(name),
      description,
      inputSchema: withWireKeys(portableSchema(parameters)),
    })),
    responseFormat:
      schema && !adjustments.has('no_json_mode')
        ? { type: 'json', name: 'reply', schema: enforced ? schema : undefined }
        : undefined,
    maxOutputTokens: maxTokens,
    stopSequences: request.stop,
    temperature: adjustments.has('no_temperature') ? undefined : temperature,
    seed: adjustments.has('no_seed') ? undefined : seed,
  };
}

export async function chatThrough(api: Api, model: ResolvedModel, request: ChatRequest): Promise<ModelReply> {
  const { capabilities } = request;
  const attempt = async (adjustments: Adjustments): Promise<ModelReply> => {
    const ended = new AbortController();
    const passOn = (): void => ended.abort(request.signal.reason);
    request.signal.throwIfAborted();
    request.signal.addEventListener('abort', passOn);
    try {
      const thinking = adjustments.has('no_thinking_choice') ? 'default' : capabilities.thinking;
      const call = {
        capabilities,
        thinking,
        adjustments,
        options: optionsOf(model, request, api, adjustments),
        signal: ended.signal,
      };
      const { language, options, complete } = api.prepare(call);
      const { stream } = await language.doStream({ ...options, abortSignal: ended.signal });
      const reply = await readReply(stream, request);
      complete?.(reply);
      return reply;
    } catch (error) {
      ended.abort();
      throw causeOf(error);
    } finally {
      request.signal.removeEventListener('abort', passOn);
    }
  };
  try {
    const reply = await adjusting(model, capabilities.name, attempt);
    return isWrapped(request.format) ? unwrapped(reply) : reply;
  } catch (error) {
    const failure = explainFailure(error, {
      address: model.base_url,
      name: capabilities.name,
      tools: request.tools !== undefined,
    });
    if (failure.code === 'model_no_tools') learnNoTools(model, capabilities.name);
    throw new ProblemError(failure);
  }
}
