// The chat completions API, which many servers speak, each in a way of its own.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModelV3 } from '@ai-sdk/provider';
import { fail } from '../../../domain/problem';
import { isRecord, recordOf } from '../../../domain/record';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { Api, SdkCall } from '../../sdk/chat';
import { DONE, type Mend, NO_KEY, streamingFetch } from '../../sdk/fetch';
import { ReasoningDetails, withDetailsLifted } from './reasoning-details';
import { isStrict } from './strict';

type Fields = Record<string, unknown>;

/** The SDK stores a call's thought signature under the provider's name, but sends back only one under this name. */
const NAME = 'google';

function mendFragment(fragment: unknown): Fields {
  const { name, arguments: given } = recordOf(recordOf(fragment).function);
  const written = isRecord(given) ? JSON.stringify(given) : given;
  return { ...recordOf(fragment), function: { name, arguments: written } };
}

/** Some servers do not stream, give no reason for ending, send usage without choices, or arguments as an object. */
function mendChunks(details: ReasoningDetails): Mend {
  let ended = false;
  return (event) => {
    if (event === DONE) return ended ? [] : [{ choices: [{ finish_reason: 'stop' }] }];
    const { choices, usage } = recordOf(event);
    const choice = recordOf(Array.isArray(choices) ? choices[0] : undefined);
    const { tool_calls, role: _, ...piece } = recordOf(choice.delta ?? choice.message);
    const finish_reason = choice.finish_reason || (choice.message && !choice.delta ? 'stop' : undefined);
    details.add(piece.reasoning_details);
    ended ||= finish_reason !== undefined;
    const delta = {
      ...piece,
      tool_calls: Array.isArray(tool_calls) ? tool_calls.map(mendFragment) : tool_calls,
    };
    return [{ usage, choices: [{ delta, finish_reason }] }];
  };
}

/** A local server switches thinking in the model's chat template. Services take an effort. */
function thinkingFields({ thinking, capabilities: { hosted }, adjustments }: SdkCall): Fields {
  const choice = thinking === 'default' ? undefined : thinking !== 'off';
  const switches = !hosted && choice !== undefined && !adjustments.has('no_template_arguments');
  return {
    chat_template_kwargs: switches ? { enable_thinking: choice } : undefined,
    reasoning_effort: choice ? thinking : choice === false && hosted ? 'none' : undefined,
  };
}

function adjustedBody({ max_tokens, stream_options, messages, ...body }: Fields, call: SdkCall): Fields {
  const { adjustments } = call;
  const adjusted = (message: Fields): Fields => {
    if (message.role !== 'assistant') return message;
    const blank = adjustments.has('always_reasoning') ? '' : undefined;
    const reasoning_content = adjustments.has('no_reasoning')
      ? undefined
      : (message.reasoning_content ?? blank);
    // Some chat templates cannot join a text with null.
    return { ...withDetailsLifted(message), content: message.content ?? '', reasoning_content };
  };
  return {
    ...body,
    ...thinkingFields(call),
    messages: (messages as Fields[]).map(adjusted),
    stream_options: adjustments.has('no_stream_options') ? undefined : stream_options,
    [adjustments.has('max_completion_tokens') ? 'max_completion_tokens' : 'max_tokens']: max_tokens,
  };
}

/** To make one, the SDK builds and compiles its schemas, which takes longer than a call. So calls share it. */
const languages = new Map<string, LanguageModelV3>();
/** Each call's own way out, by its signal. */
const fetches = new WeakMap<AbortSignal, typeof fetch>();

function languageAt(baseURL: string, name: string): LanguageModelV3 {
  const key = `${baseURL} ${name}`;
  const language =
    languages.get(key) ??
    createOpenAICompatible({
      name: NAME,
      baseURL,
      apiKey: NO_KEY,
      fetch: (url, init) =>
        (init?.signal && fetches.get(init.signal)?.(url, init)) ||
        fail('internal', 'A request belongs to no call.'),
      includeUsage: true,
      supportsStructuredOutputs: true,
    }).chatModel(name);
  languages.set(key, language);
  return language;
}

export function completionsApi(model: ResolvedModel, baseURL: string): Api {
  return {
    // Some models read the ids of their own calls.
    callIds: /./,
    prepare(call) {
      const details = new ReasoningDetails();
      const send = streamingFetch(model, 'authorization', mendChunks(details));
      fetches.set(call.signal, (url, init) =>
        send(url, {
          ...init,
          body: JSON.stringify(adjustedBody(JSON.parse(init?.body as string) as Fields, call)),
        }),
      );
      const strictJsonSchema = call.adjustments.has('strict_schema') || isStrict(call.options.responseFormat);
      return {
        complete: (reply) => details.attachTo(reply),
        language: languageAt(baseURL, call.capabilities.name),
        options: { ...call.options, providerOptions: { openaiCompatible: { strictJsonSchema } } },
      };
    },
  };
}
