import { ProblemError, problem } from '../../domain/problem';
import type { Problem } from '../../protocol/problem';
import { ServerRefusal, explainRefusal, isOverflow } from '../http/refusal';
import { explainSilence, noToolsIn, overflowOf } from '../http/send';

// Servers share no code for this, so their words are all there is to go by.
const NO_TOOLS =
  /(support|enable|require).*\b(tool|function call)|\b(tool|function call).*(support|enable|require)/i;
/** A complaint about one tool or message, from a server that does take tools. */
const ABOUT_A_PART = /signature|reasoning_content|schema|parameters|\brole\b|tool_(use|result|call_id)/i;

interface Asked {
  address: string;
  /** The model, if the request named one. */
  name?: string;
  tools?: boolean;
}

/** The SDK wraps what its fetch and its streams throw, and puts a whole chunk in the message of a wrong one. */
export function causeOf(error: unknown): unknown {
  if (!(error instanceof Error) || !error.name.startsWith('AI_')) return error;
  if (error.name === 'AI_TypeValidationError') return new Error('the server sent a wrong chunk');
  return error.cause instanceof Error ? causeOf(error.cause) : error;
}

export function explainFailure(error: unknown, { address, name, tools }: Asked): Problem {
  if (error instanceof ProblemError) return error.problem;
  if (!(error instanceof ServerRefusal)) {
    return explainSilence(error, `No model server is answering at ${address}`, {
      hint: "Start the server, or check the model's server address.",
    });
  }
  const { status, message } = error;
  if (name && isOverflow(error))
    return overflowOf(
      name,
      "Set the model's context_tokens to what the server gives it, or shorten the request.",
    );
  if (tools && status !== 429 && NO_TOOLS.test(message) && !ABOUT_A_PART.test(message))
    return noToolsIn(name ?? '');
  if (
    name &&
    (status === 404 ? /\bmodel\b|^models\//i : /invalid model|model.*not (found|exist)/i).test(message)
  ) {
    return problem('model_missing', `The server at ${address} does not have the model "${name}".`, {
      hint: 'Choose one from its list, or load it there.',
    });
  }
  if (status === 404 || status === 405) {
    return problem('model_server_down', `The provider's API is not at ${address} (HTTP ${status}).`, {
      hint: "Check the model's provider and server address. For OpenAI's API, that is the part before /chat/completions.",
    });
  }
  return explainRefusal(error, `The server at ${address}`);
}
