import { fail } from '../domain/problem';
import { nameOf } from '../domain/team/agents';
import { clipped, duration } from '../domain/words/figures';
import type { EventSource } from '../protocol/events/event-source';
import type { EventBody, EventOf, RunEvent } from '../protocol/events/events';
import type { StepInput, StepOutcome } from '../protocol/events/step';
import { USER } from '../protocol/hiacp';
import type { Agent } from '../protocol/team/team';
import type { RowText, Span, TraceRow } from '../protocol/views/trace';
import { describeEvent, describeStep } from './describe';
import { Flag, Kind, type Outline, remembered } from './outline';
import { plainMessage, plainStep } from './plain';

interface Gap {
  /** The event that ends it. */
  seq: number;
  milliseconds: number;
  isCrash: boolean;
}

const gapLists = remembered<Gap[]>();
const agentLists = remembered<Agent[]>();

/** One run's outline, with the journal behind it for the text. */
export class Trace {
  constructor(
    readonly outline: Outline,
    readonly source: EventSource,
    /** The journal's number for the run. */
    readonly run: number,
  ) {}

  /** An agent's name, as it was in this run. */
  readonly nameOf = (id: string): string => {
    const agents = agentLists(this.outline, '', () => {
      const joined = this.outline
        .ofType('agent_joined')
        .flatMap((seq) => this.eventAs('agent_joined', seq)?.agent ?? []);
      return [...(this.eventAs('run_started', 1)?.team.agents ?? []), ...joined];
    });
    return id === USER ? 'You' : nameOf(agents.find((agent) => agent.id === id) ?? { id });
  };

  event(seq: number): RunEvent {
    const [event] = seq <= this.outline.length ? this.source.events(this.run, seq - 1, seq) : [];
    return event ?? fail('not_found', `The run has no event ${seq}.`);
  }

  /** For a sequence number that the outline gives as that of such an event, or as 0. */
  eventAs<Type extends EventBody['type']>(type: Type, seq: number): EventOf<Type> | undefined {
    const event = seq ? this.event(seq) : undefined;
    return event?.type === type ? (event as EventOf<Type>) : undefined;
  }

  inputOf(step: number): StepInput | undefined {
    return this.eventAs('step_started', this.outline.get('input', step))?.input;
  }

  outcomeOf(step: number): StepOutcome | undefined {
    return this.eventAs('step_finished', this.outline.get('end', step))?.outcome;
  }

  row(seq: number): TraceRow {
    const { outline } = this;
    const kind = outline.kind(seq);
    const isStep = kind === Kind.model || kind === Kind.tool;
    const text = isStep ? this.stepText(seq) : this.eventText(seq);
    return {
      ...text,
      summary: clipped(text.summary),
      plain: text.plain && { ...text.plain, text: clipped(text.plain.text) },
      seq,
      at: outline.at(seq),
      failed: outline.has(seq, Flag.failed),
      answers: (kind === Kind.message && outline.has(seq, Flag.ofTask)) || undefined,
      span: outline.isSpan(seq) ? this.span(seq) : undefined,
    };
  }

  /** The stretches in which no host had the run. One that no pause began is a crash. */
  gaps(): Gap[] {
    const { outline } = this;
    return gapLists(outline, '', () => {
      const pauses = outline.ofType('run_paused');
      return outline.ofType('run_resumed').map((seq, index, all) => ({
        seq,
        milliseconds: outline.at(seq) - outline.at(this.lastWorkBefore(seq)),
        isCrash: !pauses.some((pause) => pause < seq && pause > (all[index - 1] ?? 0)),
      }));
    });
  }

  waitsFor(span: number): Span['waits_for'] {
    const { outline } = this;
    if (outline.kind(span) === Kind.model) return 'slot';
    return outline.has(span, Flag.asked) || outline.word('to', span) === USER ? 'person' : 'agent';
  }

  /** A person can answer a run that no host has. */
  private lastWorkBefore(resumed: number): number {
    let seq = resumed - 1;
    while (seq > 1 && this.outline.word('from', seq) === USER && this.outline.kind(seq) !== Kind.task) seq--;
    return seq;
  }

  private span(seq: number): Span {
    const { outline } = this;
    const timeOf = (event: number): number | null => (event ? outline.at(event) : null);
    return {
      begun: timeOf(outline.get('begun', seq)),
      ended: timeOf(outline.endOf(seq)),
      gaps: this.gaps()
        .filter((gap) => gap.seq > seq && gap.seq <= (outline.endOf(seq) || Infinity))
        .map((gap) => [outline.at(gap.seq) - gap.milliseconds, outline.at(gap.seq)]),
      waits_for: this.waitsFor(seq),
      lost: outline.has(seq, Flag.lost | Flag.failed),
    };
  }

  private stepText(step: number): RowText & Pick<TraceRow, 'tokens' | 'plain'> {
    const [input, outcome] = [this.inputOf(step), this.outcomeOf(step)];
    const reply = outcome?.kind === 'reply' ? outcome.reply : undefined;
    return {
      ...describeStep(input, outcome),
      plain: plainStep(input, outcome),
      from: this.outline.word('from', step),
      tokens: reply && reply.input_tokens + reply.output_tokens,
    };
  }

  private eventText(seq: number): RowText & Pick<TraceRow, 'plain'> {
    const { outline } = this;
    const event = this.event(seq);
    const task = outline.get('task', seq);
    const text = describeEvent(
      event,
      { asker: outline.word('from', task), agent: outline.word('to', task) },
      this.nameOf,
    );
    const gap = this.gaps().find((one) => one.seq === seq);
    return {
      kind: event.type,
      act: event.type.replaceAll('_', ' '),
      summary: '',
      ...text,
      ...(gap && {
        summary: `After ${duration(gap.milliseconds)}${gap.isCrash ? ', since Muster had crashed or been closed' : ''}`,
      }),
      plain: event.type === 'message' ? plainMessage(event) : undefined,
    };
  }
}
