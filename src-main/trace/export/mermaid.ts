import { FATE_WORDS } from '../../domain/words/debug-events';
import { clipped } from '../../domain/words/figures';
import { USER } from '../../protocol/hiacp';
import { type Entry, type Source, entriesOf, fold, nameIn } from './source';

const LABEL_CHARS = 60;
const NOTE_CHARS = 100;
const NAME_CHARS = 40;

/** Writes as a code each character that could end a statement, or begin markup, a formula or a directive. */
function label(text: string, chars: number): string {
  return (
    clipped(text, chars)
      .replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD')
      .replace(/[#;<>&%$`\\]/g, (char) => `#${char.charCodeAt(0)};`)
      // On a line with the word "style", Mermaid reads a colon before a code as a colour.
      .replace(/:(?=\S*#)/g, '#58;')
  );
}

function arrowOf({ event, failed }: Entry): string {
  if (failed) return '--x';
  return event.type === 'message' && event.message.in_reply_to !== undefined ? '-->>' : '->>';
}

export function* mermaid(source: Source): Iterable<string> {
  const { state } = fold(source);
  // Agents get ids of the diagram's own, since theirs may be any text, a keyword too.
  const lanes = new Map<string, string>();
  function* declare(id: string): Iterable<string> {
    if (lanes.has(id)) return;
    lanes.set(id, `a${lanes.size}`);
    const name = label(nameIn(state, id), NAME_CHARS) || '?';
    yield `    ${id === USER ? 'actor' : 'participant'} ${lanes.get(id)} as ${name}\n`;
  }

  yield 'sequenceDiagram\n    autonumber\n';
  yield* declare(USER);
  for (const { agentId } of state.tasks.values()) yield* declare(agentId);
  for (const entry of entriesOf(source, state)) {
    const { event, act, via, by_hand, summary, intervention } = entry;
    const ends = [entry.from, entry.to].filter((id): id is string => Boolean(id));
    for (const id of ends) yield* declare(id);
    const [from = 'a0', to = from] = ends.map((id) => lanes.get(id));
    const pattern = via === 'user' || via === 'delegate' ? undefined : via;
    const marks = [pattern, by_hand && FATE_WORDS[by_hand].toLowerCase()].filter(Boolean).join(', ');
    const text = label(summary, intervention ? NOTE_CHARS : LABEL_CHARS);
    const words = `${act}${marks && ` (${marks})`}${text && `: ${text}`}`;
    const line =
      event.type === 'message'
        ? `${from}${arrowOf(entry)}${to}: ${words}`
        : `Note over ${from === to ? from : `${from},${to}`}: ${words}`;
    yield intervention ? `    rect rgba(239, 176, 76, 0.25)\n        ${line}\n    end\n` : `    ${line}\n`;
  }
}
