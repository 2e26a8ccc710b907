// What went wrong in a run, in plain words. Every finding is read off the journal, and names the rows that show it.
import { problemOf } from '../domain/messages';
import { clipped, counted, duration, someOf } from '../domain/words/figures';
import type { Diagnosis, Evidence, Finding } from '../protocol/views/trace';
import { Flag, Kind, type Outline, grouped } from './outline';
import { repeatedRequests } from './repeats';
import { timeOf } from './time';
import type { Trace } from './trace';

const MOST = { evidence: 6, ofEachKind: 10 };
const LOOP_CODES = ['cycle', 'repetition', 'no_progress'];

class Diagnoser {
  private readonly outline: Outline;
  private readonly name: Trace['nameOf'];

  constructor(private readonly trace: Trace) {
    this.outline = trace.outline;
    this.name = trace.nameOf;
  }

  findings(): Finding[] {
    const warnings = this.warnings();
    return [
      ...this.failure(),
      ...(warnings.some(({ kind }) => kind === 'loop') ? [] : this.repeats()),
      ...this.limit(),
      ...warnings,
      ...this.crashes(),
      ...this.deaths(),
      ...this.timeouts(),
      ...this.retries(),
      ...this.errors(),
      ...this.shortened(),
      ...this.handoffs(),
      ...this.neverAsked(),
    ];
  }

  private who(seq: number, column: 'from' | 'to' = 'from'): string {
    return this.name(this.outline.word(column, seq));
  }

  private evidence(seqs: number[]): Evidence[] {
    return seqs.slice(0, MOST.evidence).map((seq) => {
      const { kind, from, to, act, plain } = this.trace.row(seq);
      const route = [from, to].flatMap((id) => (id ? this.name(id) : [])).join(' → ');
      const what =
        kind === 'model'
          ? 'model call'
          : kind === 'skill' || kind === 'tool'
            ? this.outline.word('name', seq)
            : (plain?.verb ?? act);
      return { seq, label: route ? `${route}: ${what}` : what };
    });
  }

  private errorOf(step: number): string | undefined {
    const outcome = this.trace.outcomeOf(step);
    return outcome?.kind === 'error' ? clipped(outcome.problem.message) : undefined;
  }

  /** The first few groups of events that have the same words in these columns. */
  private groups(seqs: number[], ...columns: ('from' | 'to' | 'name')[]): [number, ...number[]][] {
    const keyOf = (seq: number): string => columns.map((column) => this.outline.get(column, seq)).join();
    return grouped(seqs, keyOf).slice(0, MOST.ofEachKind);
  }

  private failure(): Finding[] {
    const { status, error } = this.trace.eventAs('run_finished', this.outline.length) ?? {};
    if (status !== 'failed') return [];
    const stops = this.outline.ofType('run_stopping');
    const failures = this.outline.flagged(Flag.failed).filter((seq) => seq <= (stops[0] ?? Infinity));
    const text = `The run failed. ${clipped(error?.message ?? '', 500)}`;
    const evidence = this.evidence(failures.slice(-MOST.evidence));
    return [{ kind: 'failed', level: 'problem', code: error?.code, text, hint: error?.hint, evidence }];
  }

  /** The limit that the run waits at. One that ended it is its failure. */
  private limit(): Finding[] {
    const { outline } = this;
    const seq = outline.ofType('limit_reached').at(-1) ?? 0;
    const later = ['limits_raised', 'run_forked', 'run_finished'] as const;
    if (!seq || later.some((type) => (outline.ofType(type).at(-1) ?? 0) > seq)) return [];
    const text = this.trace.eventAs('limit_reached', seq)?.problem.message ?? '';
    const hint = 'Its work is kept. Continue in the chat, or `muster resume --more`, gives it as much again.';
    return [
      { kind: 'limit', level: 'problem', code: 'limit_reached', text, hint, evidence: this.evidence([seq]) },
    ];
  }

  private warnings(): Finding[] {
    const { outline } = this;
    const standing = this.trace.eventAs('run_finished', outline.length)?.warnings;
    return outline
      .ofType('warning')
      .slice(0, MOST.ofEachKind)
      .flatMap((seq): Finding[] => {
        const problem = this.trace.eventAs('warning', seq)?.problem;
        // `errors` has those, with the failed requests as evidence.
        if (!problem || problem.code === 'teammate_failed') return [];
        const { code, message, hint } = problem;
        const mended = standing?.every((one) => one.message !== message);
        if (!LOOP_CODES.includes(code))
          return [
            {
              kind: 'warning',
              level: mended ? 'note' : 'problem',
              code,
              text: message.includes(this.who(seq)) ? message : `${this.who(seq)}: ${message}`,
              hint: mended ? 'Later work in the run made this good.' : hint,
              evidence: this.evidence([seq]),
            },
          ];
        const task = outline.get('task', seq);
        const chain: number[] = [];
        for (let span = task; outline.get('parent', span); span = outline.get('parent', span))
          chain.unshift(span);
        const calls = outline
          .childrenOf(task)
          .filter((one) => one < seq && outline.isRow(one) && outline.kind(one) !== Kind.model);
        const rounds = (code === 'cycle' ? chain : calls).slice(1 - MOST.evidence);
        const advice = 'Say in the instructions when the work is done.';
        return [
          {
            kind: 'loop',
            level: 'problem',
            text: `A loop: ${message}`,
            hint: advice,
            evidence: this.evidence([...rounds, seq]),
          },
        ];
      });
  }

  /** The guards miss a skill that goes in circles, and a model that asks the same in other words. */
  private repeats(): Finding[] {
    const isCutOff = this.outline.ofType('limit_reached').length > 0;
    return repeatedRequests(this.trace)
      .slice(0, MOST.ofEachKind)
      .map(({ seqs, isExact }) => ({
        kind: 'loop',
        level: isCutOff ? 'problem' : 'note',
        text: `Perhaps a loop: ${this.who(seqs[0])} sent ${this.who(seqs[0], 'to')} ${isExact ? '' : 'nearly '}the same request ${counted(seqs.length, 'time')}.`,
        hint: isCutOff
          ? 'Unless these are separate jobs, a higher limit only prolongs it. Say in the instructions when the work is done.'
          : undefined,
        evidence: this.evidence(seqs),
      }));
  }

  private crashes(): Finding[] {
    const gaps = this.trace.gaps().filter(({ isCrash }) => isCrash);
    const lost = duration(gaps.reduce((sum, { milliseconds }) => sum + milliseconds, 0));
    const text = `Muster crashed or was closed ${counted(gaps.length, 'time')} in mid-run, which cost ${lost}.`;
    const hint =
      'The run went on from its last finished step, and a model call that was under way was made again.';
    const evidence = this.evidence(gaps.map(({ seq }) => seq));
    return gaps.length > 0 ? [{ kind: 'died', level: 'problem', text, hint, evidence }] : [];
  }

  private deaths(): Finding[] {
    return this.groups(this.outline.ofType('agent_died'), 'from').map((seqs) => ({
      kind: 'died',
      level: 'problem',
      text: `The process of ${this.who(seqs[0])} ended ${counted(seqs.length, 'time')} in mid-task.`,
      hint: "The agent's log, in its inspector, may say why.",
      evidence: this.evidence(seqs),
    }));
  }

  private timeouts(): Finding[] {
    return this.groups(this.outline.ofType('request_timed_out'), 'to').map((seqs) => ({
      kind: 'timeout',
      level: 'problem',
      text: `${counted(seqs.length, 'request')} to ${this.who(seqs[0], 'to')} timed out.`,
      evidence: this.evidence(seqs.flatMap((seq) => [this.outline.get('task', seq), seq])),
    }));
  }

  private retries(): Finding[] {
    return this.groups(this.outline.flagged(Flag.retried), 'from').map((seqs) => ({
      kind: 'retries',
      level: 'problem',
      text: `${counted(seqs.length, 'model call')} by ${this.who(seqs[0])} had to be made again.`,
      hint: `The first cause: ${this.errorOf(seqs[0]) ?? 'the reply was empty.'}`,
      evidence: this.evidence(seqs),
    }));
  }

  /** Failed calls and tasks. Those that only followed from a stop, or were passed up the chain, are left out. */
  private errors(): Finding[] {
    const { outline } = this;
    const [stop = Infinity] = outline.ofType('run_stopping');
    const isOwn = (seq: number): boolean => outline.endOf(seq) < stop;
    const calls = outline.flagged(Flag.failed).filter((seq) => outline.kind(seq) === Kind.tool && isOwn(seq));
    const tasks = outline.flagged(Flag.lost).filter((seq) => outline.get('parent', seq) && isOwn(seq));
    const ofCalls = this.groups(calls, 'from', 'name').flatMap((seqs): Finding[] => {
      const outcome = this.trace.outcomeOf(seqs[0]);
      if (outcome?.kind !== 'error' || LOOP_CODES.includes(outcome.problem.code)) return [];
      const text = `${counted(seqs.length, 'call')} of ${outline.word('name', seqs[0])} by ${this.who(seqs[0])} failed.`;
      const hint = `The first cause: ${this.errorOf(seqs[0])}`;
      const { code } = outcome.problem;
      return [{ kind: 'errors', level: 'problem', code, text, hint, evidence: this.evidence(seqs) }];
    });
    const ofTasks = this.groups(tasks, 'to').flatMap((seqs): Finding[] => {
      const replies = seqs.map((seq) => outline.get('end', seq));
      const first = this.trace.eventAs('message', outline.get('end', seqs[0]));
      const cause = first && problemOf(first.message);
      if (!cause || cause.code === 'cancelled' || LOOP_CODES.includes(cause.code)) return [];
      const text = `${counted(seqs.length, 'request')} to ${this.who(seqs[0], 'to')} ended without a result.`;
      const hint = `The first cause: ${clipped(cause.message)}`;
      return [
        { kind: 'errors', level: 'problem', code: cause.code, text, hint, evidence: this.evidence(replies) },
      ];
    });
    return [...ofCalls, ...ofTasks];
  }

  private shortened(): Finding[] {
    const prompts = this.groups(this.outline.flagged(Flag.shortened), 'from').map((seqs): Finding => {
      const input = this.trace.inputOf(seqs[0]);
      return {
        kind: 'shortened',
        level: 'problem',
        code: 'context_overflow',
        text: `The context of ${this.who(seqs[0])} was shortened in ${counted(seqs.length, 'model call')}, so the model did not see everything.`,
        hint: `In the first, ${input?.kind === 'model' && input.shortened}. Raise context_tokens, or ask for shorter results.`,
        evidence: this.evidence(seqs),
      };
    });
    const replies = this.groups(this.outline.flagged(Flag.cutShort), 'from').map((seqs): Finding => ({
      kind: 'shortened',
      level: 'problem',
      code: 'reply_cut',
      text: `${this.who(seqs[0])} ran out of room in ${counted(seqs.length, 'model call')}, and stopped in mid-reply.`,
      hint: 'Raise max_reply_tokens or context_tokens.',
      evidence: this.evidence(seqs),
    }));
    return [...prompts, ...replies];
  }

  /** Where a request went, if it could have gone elsewhere. */
  private handoffs(): Finding[] {
    const { outline } = this;
    const edges =
      this.trace.eventAs('run_started', 1)?.team.edges.filter(({ kind }) => kind === 'handoff') ?? [];
    return this.groups(outline.flagged(Flag.successor), 'from', 'to').flatMap((seqs): Finding[] => {
      const [from, to] = [outline.word('from', seqs[0]), outline.word('to', seqs[0])];
      const targets = edges.flatMap((edge) => (edge.from === from ? edge.to : []));
      if (targets.length < 2 || !targets.includes(to)) return [];
      const others = someOf(targets.filter((id) => id !== to).map(this.name));
      const text = `${this.name(from)} handed the request to ${this.name(to)}, and not to ${others}.`;
      const hint = `If that is wrong, say in their descriptions what each is for. ${this.name(from)} chooses by those.`;
      return [{ kind: 'never_asked', level: 'note', text, hint, evidence: this.evidence(seqs) }];
    });
  }

  /** Known only once the run is over. A backup that was not needed is as it should be. */
  private neverAsked(): Finding[] {
    const { outline } = this;
    if (outline.word('type', outline.length) !== 'run_finished') return [];
    const [asked, lastCall] = [new Set<string>(), new Map<string, number>()];
    for (let seq = 1; seq <= outline.length; seq++) {
      if (outline.kind(seq) === Kind.task) asked.add(outline.word('to', seq));
      if (outline.kind(seq) === Kind.model) lastCall.set(outline.word('from', seq), seq);
    }
    const team = this.trace.eventAs('run_started', 1)?.team ?? { agents: [], edges: [] };
    const handedOver = new Set(outline.flagged(Flag.successor).map((seq) => outline.word('from', seq)));
    const idle = team.agents.filter(({ id }) => !asked.has(id));
    return idle
      .flatMap(({ id, description }): Finding[] => {
        const edges = team.edges.filter(({ to }) => to === id);
        const askers = edges.filter(
          ({ from, kind }) =>
            asked.has(from) && (kind === 'delegate' || (kind === 'handoff' && !handedOver.has(from))),
        );
        const names = [...new Set(askers.map(({ from }) => from))];
        if (edges.length > 0 && names.length === 0) return [];
        const why =
          names.length > 0
            ? `though ${names.map(this.name).join(' and ')} could have`
            : 'and no edge leads to it';
        const advice = description?.trim()
          ? `If it should be, say so in the instructions${askers.some(({ kind }) => kind === 'delegate') ? ', or make the edge required' : ''}.`
          : 'It has no description, which is all that teammates know of it.';
        const evidence = this.evidence(names.flatMap((name) => lastCall.get(name) ?? []));
        const text = `Nobody asked ${this.name(id)}, ${why}.`;
        return [
          { kind: 'never_asked', level: 'note', text, hint: names.length > 0 ? advice : undefined, evidence },
        ];
      })
      .slice(0, MOST.ofEachKind);
  }
}

export function diagnose(trace: Trace): Diagnosis {
  return { findings: new Diagnoser(trace).findings(), time: timeOf(trace) };
}
