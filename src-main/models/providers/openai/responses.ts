// OpenAI's own service. Only its Responses API carries a model's reasoning from one round to the next.
import { createOpenAI } from '@ai-sdk/openai';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { Api } from '../../sdk/chat';
import { NO_KEY, streamingFetch } from '../../sdk/fetch';
import { isStrict } from './strict';

export function responsesApi(model: ResolvedModel): Api {
  const fetch = streamingFetch(model, 'authorization');
  return {
    prepare: ({ capabilities, thinking, options }) => ({
      language: createOpenAI({ baseURL: model.base_url, apiKey: NO_KEY, fetch }).responses(capabilities.name),
      options: {
        ...options,
        // Left open, the service makes every optional parameter a required one.
        tools: options.tools?.map((tool) => ({ ...tool, strict: false })),
        providerOptions: {
          openai: {
            // The service keeps nothing, and sends the reasoning encrypted, for the journal to keep.
            store: false,
            reasoningEffort: thinking === 'default' ? undefined : thinking === 'off' ? 'none' : thinking,
            strictJsonSchema: isStrict(options.responseFormat),
          },
        },
      },
    }),
  };
}
