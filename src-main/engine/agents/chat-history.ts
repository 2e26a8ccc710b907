// What a task is told of its chat's earlier turns. It follows from ended runs alone, so it is the same after a
// restart, and the timeline can show it again.
import { describeUndone } from '../../domain/files/versions';
import { RunState } from '../../domain/run/run-state';
import { type Task, chainOf } from '../../domain/run/task';
import { isRemembered, workOf } from '../../domain/run/work-record';
import { answersInPlace } from '../../domain/team/vias';
import type { Journal } from '../../journal/journal';
import type { EventOf, RunSummary, Work } from '../../protocol/events/events';
import type { ChatTurn } from '../../protocol/frames/agent';
import { USER } from '../../protocol/hiacp';
import { MAX } from '../../protocol/limits';

/** A run that ended without a record of its work is folded for one, if it is this recent and no longer than this. */
const FOLDED = { turns: 5, events: 20_000 };

type Start = Pick<EventOf<'run_started'>, 'chat_id' | 'at' | 'prompt' | 'undone' | 'client_chat'>;
type Past = RunSummary & { work?: Work };

export function answersUser(task: Task): boolean {
  return chainOf(task).every(answersInPlace);
}

/** Whose past a task is given: the user's, which is the whole chat, or its agent's own. */
export function historySubjectOf(state: RunState, task: Task): string | undefined {
  if (answersUser(task)) return USER;
  return isRemembered(state, task) ? task.agentId : undefined;
}

/** An attempt that was made again keeps its work but not its prompt. Of those that did nothing, the last stays. */
function withoutRetries(turns: ChatTurn[], current?: string): ChatTurn[] {
  const isRetried = (at: number): boolean =>
    turns[at]?.answer === null && turns[at].prompt === (turns[at + 1]?.prompt ?? current);
  return turns.flatMap((turn, at) => {
    if (!isRetried(at)) return [turn];
    const onlyEnded = !turn.work?.includes('\n');
    return !turn.work || (onlyEnded && isRetried(at + 1)) ? [] : [{ ...turn, prompt: '' }];
  });
}

function turnOf({ prompt, answer }: Omit<ChatTurn, 'work'>, work: string | undefined): ChatTurn {
  return work ? { prompt, answer, work } : { prompt, answer };
}

/** The turns before one run. They are read once, at the first task that needs them. */
export class ChatHistory {
  private summaries?: RunSummary[];
  private past?: Past[];

  constructor(
    private readonly journal: Journal,
    private readonly start: Start,
  ) {}

  /** Only what the user said and was answered. */
  bare(): ChatTurn[] {
    return [...this.ofClient(), ...this.turns().map((turn) => turnOf(turn, undefined))];
  }

  /** The records of what the earlier turns did. */
  work(): (Work | undefined)[] {
    return this.withWork().map(({ work }) => work);
  }

  of(subject: string): ChatTurn[] {
    const past = this.withWork();
    if (subject === USER)
      return withoutRetries(
        [...this.ofClient(), ...past.map((run) => turnOf(run, run.work?.record))],
        this.start.prompt,
      );
    const own = past.flatMap((run) =>
      run.to === subject
        ? [turnOf(run, run.work?.record)]
        : (run.work?.tasks ?? []).flatMap((task) =>
            task.agent_id === subject ? turnOf(task, task.record) : [],
          ),
    );
    return withoutRetries(own).slice(-MAX.historyTasks);
  }

  private ofClient(): ChatTurn[] {
    return this.start.client_chat?.turns ?? [];
  }

  private withWork(): Past[] {
    return (this.past ??= this.turns().map((run, at, all) => ({
      ...run,
      work: this.withUndone(run, this.workIn(run, all.length - at)),
    })));
  }

  private turns(): RunSummary[] {
    return (this.summaries ??= this.journal.turnsBefore(this.start.chat_id, this.start.at, MAX.historyTurns));
  }

  /** Whoever remembers a turn is told what the user has taken back of it. */
  private withUndone({ run_id }: RunSummary, work: Work | undefined): Work | undefined {
    const undone = this.start.undone?.find((one) => one.run_id === run_id);
    if (!undone) return work;
    const told = (record = ''): string => `${record}\n${describeUndone(undone)}`.trimStart();
    return {
      ...work,
      record: told(work?.record),
      tasks: (work?.tasks ?? []).map((task) => ({ ...task, record: told(task.record) })),
    };
  }

  /** A run that cannot be read still counts with its prompt and answer. */
  private workIn({ run_id, last_seq }: RunSummary, age: number): Work | undefined {
    try {
      const [last] = this.journal.events(run_id, last_seq - 1);
      if (last?.type !== 'run_finished') return undefined;
      if (last.work || age > FOLDED.turns || last_seq > FOLDED.events) return last.work;
      return workOf(RunState.from(this.journal.events(run_id)), last);
    } catch {
      return undefined;
    }
  }
}
