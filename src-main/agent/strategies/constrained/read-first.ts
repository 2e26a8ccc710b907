// Leads a small model from a write that was refused, because it had not read the file, through the read and back.
import { isRecord } from '../../../domain/record';
import { propertiesOf } from '../../../models/repair';
import { closed } from '../../../models/schemas';
import type { ToolSpec } from '../../../protocol/team/model';
import { READ_DOCUMENT } from '../../../protocol/team/skill';
import { type Done, type Progress, filesOf } from '../../tools/progress';
import { resultText, succeeded } from '../../tools/results';
import type { Menu } from './menu';

/** A model that is refused more often than this will not get there. */
const MOST_REFUSALS = 3;

export const mustReadFirst = ({ outcome }: Done): boolean =>
  outcome.kind === 'error' && outcome.problem.code === 'read_first';

/** With its tags, HTML can be written back. Other files read the same either way. */
function readerOf(reader: ToolSpec, { arguments: given }: Done, page: number): ToolSpec {
  const path =
    isRecord(given) && typeof given.path === 'string'
      ? { enum: [given.path] }
      : propertiesOf(reader.parameters).path;
  const properties = { path, source: { enum: [true] }, ...(page > 1 && { page: { enum: [page] } }) };
  return { ...reader, parameters: closed(properties) };
}

/** All that is on offer until the refused write is made: first the read of that file, then the ways to change it. */
export function menuAfterRefusal({ tools }: Menu, { calls }: Progress): Menu | undefined {
  const at = calls.findLastIndex(mustReadFirst);
  const [refused, ...since] = at < 0 ? [] : calls.slice(at);
  const reader = tools.find(({ name }) => name === READ_DOCUMENT);
  if (!refused || !reader || calls.filter(mustReadFirst).length > MOST_REFUSALS) return undefined;
  if (
    since.some((call) => call.name !== READ_DOCUMENT || !succeeded(call.outcome) || filesOf(call).length > 0)
  )
    return undefined;
  const last = since.at(-1);
  if (!last) return { teammates: [], tools: [{ ...readerOf(reader, refused, 1), once: true }] };
  const next = Number(/call again with page (\d+)\.\]$/.exec(resultText(last.outcome))?.[1]);
  const edits = tools.filter(({ name }) => name === 'edit_file');
  const others = next
    ? [{ ...readerOf(reader, refused, next), once: true }]
    : tools.filter(({ name }) => name === refused.name && name !== 'edit_file');
  const offered = [...others, ...edits];
  return offered.length > 0 ? { teammates: [], tools: offered } : undefined;
}
