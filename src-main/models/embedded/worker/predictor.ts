import { InputLookupTokenPredictor, type Token } from 'node-llama-cpp';

/** After so many tokens that stand in the prompt too, the model is likely to be copying. After fewer, wrong guesses cost more than right ones save. */
const MATCHED_TOKENS = 6;
/** Up to 3.22, node-llama-cpp refutes every guess after the first, right or not. Three would be quicker once that is mended. */
const GUESSED_TOKENS = 1;

/** Guesses that the model goes on copying its prompt. The model checks each guess, so a wrong one costs only time. */
export class CopyPredictor extends InputLookupTokenPredictor {
  constructor() {
    super({ patternLength: { min: MATCHED_TOKENS }, predictionLength: { min: GUESSED_TOKENS } });
  }

  lookIn(prompt: Token[]): void {
    super.updateInputTokens(prompt);
  }

  /** The library offers the last message alone, and a file to edit usually stands in an earlier one. */
  override updateInputTokens(): void {}

  override predictTokens(): Token[] {
    return super.predictTokens().slice(0, GUESSED_TOKENS);
  }
}
