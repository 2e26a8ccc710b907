import { type ChatWrapper, type LlamaModel, resolveChatWrapper } from 'node-llama-cpp';
import type { ChatJob } from '../wire';

const NO_THINKING = {
  qwen: { thoughts: 'discourage' },
  gemma4: { reasoning: false },
  seed: { thinkingBudget: 0 },
  jinjaTemplate: { reasoning: false },
} as const;

/** How a model's prompts are laid out, with thinking and without. Each takes seconds to work out, and no weights. */
export class ChatFormats {
  private readonly wrappers = new Map<boolean, ChatWrapper>();

  constructor(private readonly vocabulary: LlamaModel) {}

  forJob({ thinks, thinking, format }: Pick<ChatJob, 'thinks' | 'thinking' | 'format'>): ChatWrapper {
    // A grammar holds from the first token, so the template is told that there will be no thinking.
    const mayThink = !thinks || (!format && thinking !== 'off');
    const options = { warningLogs: false, customWrapperSettings: mayThink ? undefined : NO_THINKING };
    const wrapper = this.wrappers.get(mayThink) ?? resolveChatWrapper(this.vocabulary, options);
    this.wrappers.set(mayThink, wrapper);
    return wrapper;
  }
}
