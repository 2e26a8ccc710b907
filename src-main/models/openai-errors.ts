import { type Problem, ProblemError, problem } from '../protocol/problem';
import { Refusal, explainRefusal, explainSilence, noToolsIn, overflowOf } from './http';

// Servers share no codes for these, so their words are all there is to go by.
const OVERFLOW =
  /context[ _](length|size|window)|maximum (model|context) length|prompt is too long|too many tokens/i;
const NO_TOOLS = /(support|enable|require).*\btool|\btool.*(support|enable|require)/i;

interface Asked {
  address: string;
  /** The model, if the request named one. */
  name?: string;
  tools?: boolean;
}

export function explainFailure(error: unknown, { address, name, tools }: Asked): Problem {
  if (error instanceof ProblemError) return error.problem;
  const status = error instanceof Refusal ? error.status : undefined;
  const message = error instanceof Error ? error.message : '';
  if (name && status !== 429 && OVERFLOW.test(message)) {
    return overflowOf(
      name,
      "Set the model's context_tokens to what the server gives it, or shorten the request.",
    );
  }
  if (!(error instanceof Refusal)) {
    return explainSilence(error, `No model server is answering at ${address}`, {
      hint: "Start the server, or check the model's server address.",
    });
  }
  if (tools && status !== 429 && NO_TOOLS.test(message)) return noToolsIn(name ?? '');
  if (name && (status === 404 ? /\bmodel\b/i : /invalid model|model.*not (found|exist)/i).test(message)) {
    return problem('model_missing', `The server at ${address} does not have the model "${name}".`, {
      hint: 'Choose one from its list, or load it there.',
    });
  }
  if (status === 404 || status === 405) {
    return problem('model_server_down', `There is no OpenAI-compatible API at ${address} (HTTP ${status}).`, {
      hint: "Check the model's server address. It is the part before /chat/completions.",
    });
  }
  return explainRefusal(error, `The server at ${address}`);
}
