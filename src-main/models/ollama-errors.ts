import { type Problem, problem, toProblem } from '../protocol/problem';

export const SUGGESTED_MODEL = 'qwen3:8b';

/** Only a name that needs no quoting in any shell goes into a command that the user may copy. */
function pullCommand(name: string): string | undefined {
  return /^\w[\w.:/-]*$/.test(name) ? `ollama pull ${name}` : undefined;
}

function explainStatus(status: number, message: string, address: string, name: string): Problem {
  if (status === 404 && name && /\bmodel\b/i.test(message)) {
    return problem('model_missing', `Ollama at ${address} does not have the model "${name}".`, {
      hint: 'Download it, or choose an installed model.',
      command: pullCommand(name),
    });
  }
  if (status === 404) {
    return problem(
      'model_server_down',
      `The server at ${address} does not answer as Ollama does (HTTP 404).`,
      {
        hint: "Check the model's server address.",
      },
    );
  }
  // Ollama gives these two no code of their own.
  if (status === 400 && message.includes('does not support tools')) {
    return problem('model_no_tools', `The model "${name}" has no tool support.`, {
      hint: 'Set its tool mode to auto or constrained.',
    });
  }
  if (status === 400 && message.includes('context length')) {
    return problem('context_overflow', `The prompt does not fit the context of "${name}".`, {
      hint: "Shorten the request or the instructions, or raise the model's context_tokens.",
    });
  }
  return problem('model_failed', `Ollama answered HTTP ${status}: ${message}`, {
    retryable: status >= 500 || status === 429,
  });
}

export function explainFailure(error: unknown, address: string, name: string): Problem {
  const { message } = toProblem(error);
  if (error instanceof Error && 'status_code' in error) {
    return explainStatus(Number(error.status_code), message, address, name);
  }
  const { name: kind, cause } = error as { name?: string; cause?: { code?: string } };
  const unreachable =
    cause?.code !== undefined && !['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'].includes(cause.code);
  if (unreachable || kind === 'TimeoutError') {
    return problem(
      'model_server_down',
      `Ollama is not answering at ${address} (${cause?.code ?? 'timed out'}).`,
      {
        retryable: true,
        hint: "Start Ollama, or install it from ollama.com. If it runs elsewhere, set the model's server address.",
        command: 'ollama serve',
      },
    );
  }
  return problem('model_failed', `The model's reply broke off: ${message}`, { retryable: true });
}
