// Guesses that the model goes on copying what stands earlier in its context. It checks all guesses in one pass, so a
// right one saves time, and a wrong one costs only time.
import { randomInt } from 'node:crypto';
import {
  type LlamaContext,
  type LlamaContextSequence,
  type SequenceEvaluateOptions,
  type Token,
  TokenPredictor,
} from 'node-llama-cpp';
import { fail } from '../../../domain/problem';
import { guessesAfter } from './guesses';

/** Under a grammar only the library can check guesses, and up to 3.22 it refutes each but the first, right or not. */
class OneGuess extends TokenPredictor {
  private tokens: Token[] = [];

  reset({ stateTokens }: { stateTokens: Token[] }): void {
    this.tokens = [...stateTokens];
  }

  pushTokens(tokens: Token[]): void {
    this.tokens = this.tokens.concat(tokens);
  }

  predictTokens(): Token[] {
    return guessesAfter(this.tokens).slice(0, 1);
  }
}

/** As the sequence's `evaluate`. Tokens that were checked but never taken stay in the context, as any unused end does. */
async function* writeWithGuesses(
  sequence: LlamaContextSequence,
  first: Token[],
  { temperature, minP, topK, topP, seed = randomInt(2 ** 30) }: SequenceEvaluateOptions,
): AsyncGenerator<Token, void> {
  await sequence.evaluateWithoutGeneratingNewTokens(first.slice(0, -1));
  for (let last = first.at(-1); last !== undefined;) {
    const start = sequence.nextTokenIndex;
    const guesses = guessesAfter([...sequence.contextTokens, last]);
    // The library starts its random numbers anew in each pass, so each place has a seed of its own.
    const sampled = await sequence.controlledEvaluate(
      [last, ...guesses].map((token, at) => {
        const options = { temperature, minP, topK, topP, seed: seed + start + at };
        return [token, { generateNext: { token: true, options } }];
      }),
    );
    const tokens = sampled.map((one) => one?.next.token ?? fail('model_failed', 'The model gave no token.'));
    const taken = tokens.findIndex((token, at) => token !== guesses[at]) + 1;
    if (taken < tokens.length)
      await sequence.eraseContextTokenRanges([{ start: start + taken, end: sequence.nextTokenIndex }]);
    yield* tokens.slice(0, taken);
    last = tokens[taken - 1];
  }
}

export function guessingSequence(context: LlamaContext): LlamaContextSequence {
  const sequence = context.getSequence({ tokenPredictor: new OneGuess() });
  const underGrammar = sequence.evaluate.bind(sequence);
  // A chat writes through this method, and has no option for another way.
  sequence.evaluate = (tokens, options = {}) => {
    const { grammarEvaluationState: grammar } = options;
    return (typeof grammar === 'function' ? grammar() : grammar)
      ? underGrammar(tokens, options)
      : writeWithGuesses(sequence, tokens, options);
  };
  return sequence;
}
