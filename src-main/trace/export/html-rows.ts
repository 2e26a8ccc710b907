// The page's timeline: each row draws its part of a sequence diagram and of a waterfall, and unfolds.
import { asText, isRequest } from '../../domain/messages';
import { describeParts, thinkingIn } from '../../domain/parts';
import { describeProblem } from '../../domain/problem';
import type { RunState } from '../../domain/run/run-state';
import { describeUsage, usageOf } from '../../domain/run/usage';
import { FATE_WORDS } from '../../domain/words/debug-events';
import { clipped, fineDuration } from '../../domain/words/figures';
import type { Step } from '../../protocol/events/step';
import { USER } from '../../protocol/hiacp';
import { type Markup, markup } from './markup';
import { type Entry, nameIn } from './source';

const TONES = ['indigo', 'teal', 'amber', 'pink', 'blue', 'green', 'violet'];
/** With more lanes than this, their names no longer fit side by side. */
const MOST_NAMED_LANES = 6;

/** A column for each agent that took part, in the order in which they were first asked. */
export class Lanes {
  private readonly places: Map<string, number>;

  constructor(
    private readonly state: RunState,
    ids: string[],
  ) {
    this.places = new Map([...new Set(ids)].map((id, at) => [id, at]));
  }

  get count(): number {
    return this.places.size;
  }

  toneOf(id = USER): string {
    const chosen = TONES.find((tone) => tone === this.state.agents.get(id)?.color);
    const place = this.places.get(id);
    return `--tone:var(--${chosen ?? (place ? TONES[(place - 1) % TONES.length] : 'slate')})`;
  }

  tag(id: string): Markup {
    const name = nameIn(this.state, id);
    return markup`<span class="agent" style="${this.toneOf(id)}" title="${name}">${name}</span>`;
  }

  heading(): Markup {
    const names = this.count > MOST_NAMED_LANES ? [] : [...this.places.keys()].map((id) => this.tag(id));
    return markup`<div class="line head"><span>Time</span><span class="names">${names}</span><span>What happened</span><span>Duration</span></div>`;
  }

  /** An arrow for a message, and a dot for all else. */
  drawing({ event, from, to }: Entry): Markup {
    const [start, end] = [from, to].map((id) => this.places.get(id ?? ''));
    const at = start ?? end;
    if (at === undefined) return markup``;
    if (event.type !== 'message' || end === undefined || at === end)
      return markup`<i class="dot" style="--at:${at}"></i>`;
    const look = `${end > at ? 'right' : 'left'}${event.message.in_reply_to === undefined ? '' : ' reply'}`;
    return markup`<i class="arrow ${look}" style="--at:${Math.min(at, end)};--span:${Math.abs(end - at)}"></i>`;
  }
}

function part(title: string, text: string | undefined): Markup {
  return text ? markup`<h3>${title}</h3><pre>${text}</pre>` : markup``;
}

const pretty = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value, null, 2);

/** Like the journal, the page has only what each prompt added, so that it grows linearly. */
function stepDetail(step: Step): Markup {
  const { input, outcome } = step;
  const reply = outcome?.kind === 'reply' ? outcome.reply : undefined;
  const model = input?.kind === 'model' ? input : undefined;
  const notes = [
    reply && describeUsage(usageOf([step])),
    model?.shortened && `To fit the context, ${model.shortened}`,
    model?.kept && `The prompt begins with the first ${model.kept} messages of this task's previous one`,
    model?.history_turns && `It also held ${model.history_turns} earlier turns of the chat`,
  ].filter(Boolean);
  return markup`
    ${notes.length > 0 && markup`<p class="faint">${notes.join('. ')}.</p>`}
    ${model?.added.map((message) => part(`Prompt: ${message.role}`, describeParts(message.parts, asText)))}
    ${input?.kind === 'tool' && part('Arguments', pretty(input.arguments))}
    ${part('Thinking', reply && thinkingIn(reply.parts))}
    ${reply && part('Reply', describeParts(reply.parts, asText))}
    ${outcome?.kind === 'result' && part('Result', pretty(outcome.result))}
    ${outcome?.kind === 'error' && part('Failure', describeProblem(outcome.problem))}`;
}

function detail({ event, step, summary }: Entry): Markup {
  if (step) return stepDetail(step);
  if (event.type === 'message')
    return markup`${part('Text', summary)}${part('HIACP', pretty(event.message))}`;
  const preview = event.type === 'approval_requested' ? event.approval.preview.body : undefined;
  return markup`${part('Text', preview ?? summary)}${part('Event', pretty(event))}`;
}

interface Frame {
  state: RunState;
  lanes: Lanes;
  reusedUpTo: number;
  /** When the run ended, or now. */
  end: number;
}

function bar({ event, step, task }: Entry, { state, end }: Frame): Markup {
  const lasting = step ?? (event.type === 'message' && isRequest(event.message) ? task : undefined);
  if (!lasting) return markup``;
  const { startedAt, endedAt } = lasting;
  const share = (ms: number): string => ((100 * ms) / Math.max(1, end - state.start.at)).toFixed(1);
  const place = `left:${share(startedAt - state.start.at)}%;width:${share((endedAt ?? end) - startedAt)}%`;
  return markup`<span class="track"><i style="${place}"></i></span>${endedAt === undefined ? 'open' : fineDuration(endedAt - startedAt)}`;
}

export function row(entry: Entry, frame: Frame): Markup {
  const { event, step, from, to, act, via, by_hand, summary, failed, intervention } = entry;
  const { state, lanes, reusedUpTo } = frame;
  const kinds = [step && 'step', failed && 'failed', intervention && 'by-hand'].filter(Boolean).join(' ');
  const who = [from, to].flatMap((id) => (id ? [nameIn(state, id)] : [])).join(' → ');
  const pattern = via !== 'user' && via !== 'delegate' && via;
  const marks = [act, pattern, by_hand && FATE_WORDS[by_hand], event.seq <= reusedUpTo && 'reused'];
  return markup`
    <details class="${kinds}" style="${lanes.toneOf(from ?? to)}">
      <summary class="line">
        <span class="faint">${((event.at - state.start.at) / 1000).toFixed(2)} s</span>
        <span class="lanes">${lanes.drawing(entry)}</span>
        <span class="words">
          ${who && markup`<b>${who}</b>`}${marks.map((mark) => mark && markup`<span class="chip">${mark}</span>`)}${clipped(summary, 160)}
        </span>
        <span class="faint lasted">${bar(entry, frame)}</span>
      </summary>
      <div class="detail">${detail(entry)}</div>
    </details>`;
}
