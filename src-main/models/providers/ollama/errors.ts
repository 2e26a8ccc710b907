import { problem, toProblem } from '../../../domain/problem';
import type { Problem } from '../../../protocol/problem';
import { ServerRefusal, explainRefusal, isOverflow } from '../../http/refusal';
import { explainSilence, noToolsIn, overflowOf } from '../../http/send';

/** Only a name that needs no quoting in any shell goes into a command that the user may copy. */
function pullCommand(name: string): string | undefined {
  return /^\w[\w.:/-]*$/.test(name) ? `ollama pull ${name}` : undefined;
}

function explainStatus(refusal: ServerRefusal, address: string, name: string): Problem {
  const { status, message } = refusal;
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
  if (status === 400 && message.includes('does not support tools')) return noToolsIn(name);
  if (isOverflow(refusal)) {
    return overflowOf(name, "Shorten the request or the instructions, or raise the model's context_tokens.");
  }
  return explainRefusal(refusal, 'Ollama');
}

export function explainFailure(error: unknown, address: string, name: string): Problem {
  if (error instanceof ServerRefusal) return explainStatus(error, address, name);
  return explainSilence(error, `Ollama is not answering at ${address}`, {
    hint: "Start Ollama, or set the model's server address. For a model that needs no Ollama, see the model settings or run: muster models pull",
    command: 'ollama serve',
  });
}

export function explainPullFailure(error: unknown, address: string, name: string): Problem {
  const { message } = toProblem(error);
  if (/file does not exist|invalid model name/.test(message)) {
    return problem('model_missing', `Ollama's library has no model "${name}".`, {
      hint: 'Check the name at ollama.com/library.',
    });
  }
  const failure = explainFailure(error, address, '');
  if (failure.code !== 'model_failed') return failure;
  return problem('download_failed', `Ollama could not download "${name}": ${message}`, {
    retryable: true,
    hint: 'What has arrived is kept, and the download goes on from there.',
  });
}
