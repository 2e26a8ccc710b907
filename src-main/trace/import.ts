// Reads the `events` format back. The file comes from anywhere, so all that a view relies on is checked.
import { z } from 'zod';
import { parseJson } from '../domain/attempt';
import { nestsDeeperThan } from '../domain/nesting';
import { fail, problem, toProblem } from '../domain/problem';
import { upgradeStep } from '../domain/run/earlier-steps';
import { RunState } from '../domain/run/run-state';
import { checkTraceSize } from '../domain/trace-file';
import { EventBody, type EventOf, type RunEvent } from '../protocol/events/events';
import { MAX } from '../protocol/limits';
import { TRACE_VERSION } from '../protocol/views/trace-format';

const MAX_LINE_CHARS = 2 * MAX.frameBytes;
/** What a message may have, and the event around it. SQLite refuses to read far deeper JSON. */
const MAX_JSON_DEPTH = MAX.jsonDepth + 16;
const MAX_TASK_DEPTH = 1000;
const LATEST_TIME = Date.UTC(9999, 0);

const Version = z.object({ trace: z.looseObject({ version: z.int().positive() }) });
const Stamp = z.object({ version: z.number(), run_id: z.string().max(200), events: z.int().positive() });
const Place = z.object({ seq: z.int(), at: z.number().min(0).max(LATEST_TIME) });

export interface ReadTrace {
  /** Its id where it was exported. */
  run_id: string;
  start: EventOf<'run_started'>;
  /** The events after the first. The last is always the run's end. */
  rest: RunEvent[];
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  if (issue?.path.join() === 'type')
    throw new Error('this Muster knows no such event, so a newer one may have written it');
  throw new Error(`${issue?.path.join('.') || 'the event'}: ${issue?.message}`);
}

function stampOf(line: string): z.infer<typeof Stamp> {
  const stamp = Version.safeParse(parseJson(line)).data?.trace;
  if (!stamp && line.includes('{\0"')) {
    const message = 'This trace is in UTF-16, as Windows PowerShell saves output, and must be in UTF-8.';
    fail('bad_input', message, { hint: 'Export it with --out in place of ">".' });
  }
  if (!stamp) {
    const hint = 'Only the events format can be imported: muster trace RUN --format events.';
    fail('bad_input', 'This file is not a Muster trace.', { hint });
  }
  if (stamp.version > TRACE_VERSION) {
    const message = `This trace has format ${stamp.version}, and this Muster reads up to ${TRACE_VERSION}.`;
    fail('bad_input', message, { hint: 'Update Muster.' });
  }
  return (
    Stamp.safeParse(stamp).data ??
    fail('bad_input', 'The first line of the trace does not say which run it holds.')
  );
}

/** Takes the text in pieces of any size, and fails at the first line that is wrong. */
export class TraceReader {
  private unfinished = '';
  private characters = 0;
  private line = 0;
  private stamp?: z.infer<typeof Stamp>;
  private state?: RunState;
  private readonly rest: RunEvent[] = [];
  private readonly depths = new Map<string, number>();

  add(text: string): void {
    this.characters += text.length;
    checkTraceSize(this.characters);
    const lines = text.split('\n');
    lines[0] = this.unfinished + lines[0];
    if (lines[0].length > MAX_LINE_CHARS)
      fail(
        'too_large',
        `Line ${this.line + 1} is longer than any event (${MAX_LINE_CHARS / 2 ** 20} MiB), so this is no trace to import.`,
      );
    this.unfinished = lines.pop() ?? '';
    for (const line of lines) this.read(line.trim());
  }

  /** A run that had not ended gets an end, so that nothing ever takes it up. */
  end(): ReadTrace {
    this.add('\n');
    const { state, stamp, rest } = this;
    if (!state || !stamp) return fail('bad_input', 'This file is empty.');
    if (state.lastSeq !== stamp.events)
      fail(
        'bad_input',
        `The trace is not whole: it has ${state.lastSeq} events, and should have ${stamp.events}.`,
      );
    if (!state.finished) {
      const error = problem('cancelled', 'The run had not ended when its trace was exported.');
      const { seq, at } = rest.at(-1) ?? state.start;
      rest.push({ type: 'run_finished', status: 'cancelled', answer: null, error, seq: seq + 1, at });
    }
    return { run_id: stamp.run_id, start: state.start, rest };
  }

  private read(line: string): void {
    this.line += 1;
    if (line === '') return;
    this.stamp ??= stampOf(line);
    try {
      const value: unknown = JSON.parse(line);
      if (nestsDeeperThan(value, MAX_JSON_DEPTH)) throw new Error('it is nested too deep');
      const body = this.stamp.version === 1 ? upgradeStep(value) : value;
      this.take({ ...checked(EventBody, body), ...checked(Place, value) });
    } catch (error) {
      fail(
        'bad_input',
        `Line ${this.line} of the trace is wrong: ${toProblem(error).message.replace(/\.$/, '')}.`,
      );
    }
  }

  private take(event: RunEvent): void {
    const { state, depths } = this;
    const due = (state?.lastSeq ?? 0) + 1;
    if (event.seq !== due) throw new Error(`event ${due} should come here, not ${event.seq}`);
    if (!state) return void (this.state = RunState.from([event]));
    if (state.finished || event.type === 'run_started') throw new Error('a run has one start and one end');
    if (event.type === 'message') {
      const { message_id } = event.message;
      if (state.messageIds.has(message_id)) throw new Error(`message ${message_id} comes twice`);
      const depth = (depths.get(event.task_id ?? '') ?? 0) + 1;
      if (depth > MAX_TASK_DEPTH) throw new Error(`tasks are nested more than ${MAX_TASK_DEPTH} deep`);
      depths.set(message_id, depth);
    }
    state.apply(event);
    this.rest.push(event);
  }
}
