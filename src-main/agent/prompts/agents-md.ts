import type { Brief } from '../../protocol/frames/agent';
import type { ModelCapabilities } from '../../protocol/team/model';
import { prefixWithin } from '../context/budget';
import type { Frame } from '../context/window';

const SHARE_OF_CONTEXT = 0.1;
/** A small model takes seconds over each hundred, and keeps to few rules. */
const MOST_TOKENS_IF_SMALL = 250;

/** Adds the project's own instructions to the system prompt, as far as they fit in their share. */
export function withAgentsMd(
  frame: Frame,
  { agents_md }: Brief,
  { contextTokens, small }: ModelCapabilities,
): Frame {
  if (!agents_md) return frame;
  const { path, text } = agents_md;
  const fitting = prefixWithin(
    text,
    Math.min(contextTokens * SHARE_OF_CONTEXT, small ? MOST_TOKENS_IF_SMALL : Infinity),
  );
  const shown = fitting === text ? text : `${fitting.replace(/\n[^\n]*$/, '')}\n[The rest is in ${path}.]`;
  return { ...frame, system: `${frame.system}\n\nThe project's instructions, from ${path}:\n${shown}` };
}
