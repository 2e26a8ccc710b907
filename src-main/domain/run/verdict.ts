import { z } from 'zod';
import { asText } from '../messages';

/** The `task_name` of a request that the engine sends along a `review` edge. */
export const REVIEW_TASK = 'review';
/** The `task_name` of a request along a `next` edge. Its `task` is the result of the stage before. */
export const NEXT_TASK = 'next';
export const APPROVE = 'APPROVE';
export const REVISE = 'REVISE';

const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^[\s*_#>"'`]+/, '');

/** The option that `text` begins with, as a whole word. Of "Go" and "Go on", the longer wins. */
export function readChoice(text: string, options: string[]): string | undefined {
  const said = plain(text);
  return options
    .toSorted((a, b) => b.length - a.length)
    .find(
      (option) => said.startsWith(plain(option)) && !/^[\p{L}\p{N}]/u.test(said.slice(plain(option).length)),
    );
}

const Verdict = z.object({ approved: z.boolean(), feedback: z.string().default('') });

/** A reviewer's result. A skill or a peer may answer in words; only a clear approval counts as one. */
export function readVerdict(result: unknown): z.infer<typeof Verdict> {
  const text = asText(result);
  return (
    Verdict.safeParse(result).data ?? {
      approved: Boolean(readChoice(text, [APPROVE, 'APPROVED'])),
      feedback: text,
    }
  );
}
