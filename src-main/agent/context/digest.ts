// What stands in a prompt for the entries that a compaction took out. Each part has its share of the room.
import { planLines } from '../../domain/features/plans';
import { asText } from '../../domain/messages';
import { clipped, counted } from '../../domain/words/figures';
import { estimateTokens } from '../../models/tokens';
import { PlanSteps, UPDATE_PLAN } from '../../protocol/events/plan';
import { READ_MORE, prefixWithin } from './budget';
import type { CallRecord, Digest, Entry } from './transcript';

export const SHARES = { summary: 0.1, steps: 0.1, files: 0.04 };
const ARGUMENT_CHARS = 100;
const RESULT_CHARS = 80;

/** The last of the lines that fit, and how many do not. Only those are written, however long the task has been. */
function latest<Item>(items: Item[], lineOf: (item: Item) => string, tokens: number): [string[], number] {
  const lines: string[] = [];
  let left = tokens;
  for (const item of items.toReversed()) {
    const line = lineOf(item);
    if ((left -= estimateTokens(line) + 1) < 0) break;
    lines.push(line);
  }
  return [lines.toReversed(), items.length - lines.length];
}

function fileList(heading: string, paths: string[], room: number): string {
  const byLastUse = [...new Set(paths.toReversed())].toReversed();
  const [shown, more] = latest(byLastUse, String, room * SHARES.files);
  return paths.length > 0 ? `${heading}: ${shown.join(', ')}${more > 0 ? `, and ${more} more` : ''}` : '';
}

function stepLine({ name, arguments: given, result }: CallRecord): string {
  const rest = result.text.length > RESULT_CHARS ? ` (text ${result.number})` : '';
  return `- ${name} ${clipped(asText(given), ARGUMENT_CHARS)} → ${clipped(result.text, RESULT_CHARS)}${rest}`;
}

function stepList(calls: CallRecord[], room: number): string {
  const [shown, more] = latest(calls, stepLine, room * SHARES.steps);
  const heading = more > 0 ? `You made ${counted(calls.length, 'call')}. The last were:` : 'Your calls:';
  return calls.length > 0 ? [heading, ...shown].join('\n') : '';
}

function planIn(calls: CallRecord[], room: number): string {
  const plans = calls.map(({ name, arguments: given }) =>
    name === UPDATE_PLAN ? PlanSteps.safeParse(Object(given).steps).data : undefined,
  );
  const lines = planLines(plans.findLast(Boolean) ?? []);
  return lines.length > 0 ? prefixWithin(`Your plan:\n${lines.join('\n')}`, room * SHARES.summary) : '';
}

/** `entries` are all from the task's start, also those that an earlier digest stood for. */
export function digestOf(entries: Entry[], notes: string | undefined, room: number): Digest {
  const calls = entries.flatMap((entry) => (entry.kind === 'round' ? entry.calls : []));
  const summary = notes && prefixWithin(notes, room * SHARES.summary);
  const text = [
    `[Your earlier work on this task is shortened here. ${READ_MORE} gives a numbered text in full. Go on from here, and do nothing twice.]`,
    summary && `Your notes:\n${summary}`,
    fileList(
      'Files written',
      calls.flatMap(({ wrote }) => wrote),
      room,
    ),
    fileList(
      'Files read',
      calls.flatMap(({ read }) => read ?? []),
      room,
    ),
    stepList(calls, room),
    planIn(calls, room),
    ...entries.map((entry) => entry.kind === 'correction' && entry.text),
  ];
  return { entries: entries.length, text: text.filter(Boolean).join('\n\n'), summary };
}
