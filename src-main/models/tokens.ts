/** Errs on the high side: about three ASCII characters a token, and a token for any other character. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil((text.length + extraBytes) / 3);
}
