/** After so many tokens that stand earlier too, the model is likely to be copying. After fewer, wrong guesses cost more than right ones save. */
const MATCHED_TOKENS = 6;
/** A longer run is no better a sign. */
const LONGEST_MATCH = 64;
/** With the token before them they make four, which a processor works on together. */
const GUESSED_TOKENS = 3;

/** What followed the longest earlier run of the latest tokens, and of equal runs the last. */
export function guessesAfter<Token>(tokens: Token[]): Token[] {
  const last = tokens.length - 1;
  let best = { end: last, length: MATCHED_TOKENS - 1 };
  for (let end = last - GUESSED_TOKENS; end >= 0 && best.length < LONGEST_MATCH; end--) {
    let length = 0;
    while (length <= end && length < LONGEST_MATCH && tokens[end - length] === tokens[last - length])
      length++;
    if (length > best.length) best = { end, length };
  }
  return tokens.slice(best.end + 1, best.end + 1 + GUESSED_TOKENS);
}
