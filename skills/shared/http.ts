const MIB = 1024 * 1024;

export const CONTACT_SETTING = {
  contact: {
    type: 'string',
    description:
      'Your email or web address, sent with each request. Wikipedia allows more requests with one.',
  },
} as const;

export function userAgent(contact: unknown): string {
  const printable = String(contact ?? '')
    .replace(/[^ -~]|[()]/g, '')
    .trim();
  return `Muster/1 (${printable || 'desktop app for teams of agents'})`;
}

/** Stops at the limit, which counts the bytes after decompression. */
export async function readBody(body: AsyncIterable<Uint8Array> | null, maxMib: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxMib * MIB) throw new Error(`The answer is larger than ${maxMib} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Runs `request` under a time limit. A failure begins with `what`, and gives the cause that fetch hides. */
export async function withinSeconds<T>(
  seconds: number,
  outer: AbortSignal,
  what: string,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    return await request(AbortSignal.any([outer, late]));
  } catch (error) {
    let cause = error;
    while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
    const first: unknown = cause instanceof AggregateError ? cause.errors[0] : cause;
    const reason = late.aborted
      ? `It took more than ${seconds} seconds.`
      : first instanceof Error
        ? first.message
        : String(first);
    throw new Error(`${what} ${reason}`, { cause: error });
  }
}
