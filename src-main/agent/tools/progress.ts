import { asText, textOf } from '../../domain/messages';
import { resolveAgent } from '../../domain/names';
import { isRecord } from '../../domain/record';
import type { StepOutcome } from '../../protocol/events/step';
import type { Brief, Teammate } from '../../protocol/frames/agent';
import type { Message } from '../../protocol/hiacp';
import type { ToolCall } from '../../protocol/team/model';
import { BUILT_IN_NAMES, type SkillInfo } from '../../protocol/team/skill';
import { OVERALL_REQUEST } from '../prompts/assignment';
import type { Sighting } from '../context/seen';
import { ASK, CHECK } from './names';
import { fieldsOf, succeeded } from './results';

/** Whether the context that a teammate is given goes on to the answers of others. */
export const holdsAnswers = (context: string): boolean => /\n\nFrom .+:\n/.test(context);
/** The latest answers that a teammate sees, where no edge asks for them all. */
const MOST_SHARED = 6;

/** A call that has ended, by the tool that it came down to. */
export interface Done {
  name: string;
  arguments: unknown;
  skill?: SkillInfo;
  teammate?: Teammate;
  outcome: StepOutcome;
}

/** The paths that a call made or changed. */
export function filesOf({ outcome }: Done): string[] {
  return outcome.kind === 'result' ? (outcome.files ?? []).map(({ path }) => path) : [];
}

/** A skill of the user's own may do anything. */
export const mayChangeFiles = ({ work, involves_others, skills }: Teammate): boolean =>
  work === 'acts' || involves_others === true || skills.some((name) => !BUILT_IN_NAMES.includes(name));

/** It can write, and perhaps save, but has no way to learn a fact. */
export const onlyWrites = ({ work, involves_others, outside, skills }: Teammate): boolean =>
  work === 'writes' || (!involves_others && !outside && skills.join() === 'write_file');

/** Whether a step of a plan shows this teammate the request, and the answers so far. */
export const sharesInPlan = ({ share_context, outside }: Teammate): boolean => share_context ?? !outside;

export function pathRead({ skill, arguments: given }: Done): string | undefined {
  return skill?.effect === 'read' && isRecord(given) && typeof given.path === 'string'
    ? given.path
    : undefined;
}

/** What a task has done so far. It works from outcomes alone, so it learns the same from recorded steps as from new ones. */
export class Progress {
  /** The calls of each reply. */
  readonly rounds: Done[][] = [];
  /** The rounds are steps of a plan, whose teammates build on each other's work. */
  planned = false;
  /** The model's answers to closed questions. */
  readonly choices: string[] = [];
  timedOut = false;
  /** The requests whose late answers were asked for. */
  readonly checked = new Set<string>();
  /** How many calls may have changed something. */
  changes = 0;
  /** What the task's steps have shown of files, or done to them, oldest first. */
  readonly sightings: Sighting[] = [];
  /** The attached files that were read for the model, to their end, before its first call. */
  readonly attached: string[] = [];
  private count = 0;
  private readonly asked = new Set<string>();
  private readonly answers: string[] = [];

  constructor(
    private readonly request: Message,
    private readonly brief: Brief,
  ) {}

  get calls(): Done[] {
    return this.rounds.flat();
  }

  get lastRound(): Done[] {
    return this.rounds.at(-1) ?? [];
  }

  beginRound(planned: boolean): void {
    this.rounds.push([]);
    this.planned = planned;
  }

  teammate(name: unknown): Teammate | undefined {
    const found = resolveAgent(asText(name), this.brief.delegates);
    return found.ok ? found.value : undefined;
  }

  /** The one whom a call asks. */
  teammateOf({ name, arguments: given }: ToolCall): Teammate | undefined {
    return name === ASK ? this.teammate(Object(given).target_agent_id) : undefined;
  }

  wasAsked({ id }: Teammate): boolean {
    return this.asked.has(id);
  }

  /** Unlike `wasAsked`, also by a call that ended before it sent a request. */
  wasTried({ id }: Teammate): boolean {
    return this.calls.some(({ teammate }) => teammate?.id === id);
  }

  /** A request that was refused or failed counts as made. Otherwise a task could never end without that teammate. */
  unasked(): Teammate[] {
    return this.brief.delegates.filter((mate) => mate.required && !this.wasAsked(mate));
  }

  /** A small model cannot be relied on to pass along what a teammate needs. Only an edge lets that out of the team. */
  shares(teammate: Teammate | undefined): boolean {
    return teammate !== undefined && (teammate.share_context ?? (this.planned && !teammate.outside));
  }

  requestFor(target: string): string | undefined {
    return this.shares(this.teammate(target)) ? `${OVERALL_REQUEST} ${textOf(this.request)}` : undefined;
  }

  sharedWith(target: string): string | undefined {
    const request = this.requestFor(target);
    const answers = this.teammate(target)?.share_context ? this.answers : this.answers.slice(-MOST_SHARED);
    return request && [request, ...answers].join('\n\n');
  }

  /** `text` is the number of the result in the transcript, which numbers the calls as they are added here. */
  noteFiles(outcome: StepOutcome, text?: number): void {
    for (const view of (outcome.kind === 'result' && outcome.seen) || []) this.sightings.push({ view, text });
  }

  add(call: Omit<Done, 'teammate'>): void {
    const { name, skill, outcome } = call;
    const given = isRecord(call.arguments) ? call.arguments : {};
    const teammate = this.teammateOf(call);
    this.rounds.at(-1)?.push({ ...call, teammate });
    this.noteFiles(outcome, ++this.count);
    if (outcome.kind !== 'result') return;
    if (skill?.effect !== 'read') this.changes += 1;
    if (name === CHECK) this.checked.add(asText(given.request_id));
    if (name !== ASK) return;
    const { error, response } = fieldsOf(outcome);
    if (error === 'timeout') this.timedOut = true;
    if (succeeded(outcome))
      this.answers.push(`From ${teammate?.name ?? asText(given.target_agent_id)}:\n${asText(response)}`);
    if (teammate) this.asked.add(teammate.id);
  }
}
