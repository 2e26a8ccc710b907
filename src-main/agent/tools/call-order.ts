// The calls of one reply run together, but those that bear on one file do so in the order given.
import { resolve } from 'node:path';
import { isRecord } from '../../domain/record';
import { STOP_COMMAND } from '../../protocol/events/background';
import { type SkillInfo, WEB_SKILLS } from '../../protocol/team/skill';
import { looksOf } from '../../workspace/paths';

const COMMANDS = ['run_command', 'run_test'];

/** These change files that their `path` does not name. */
const REARRANGING = ['move_file', 'delete_file', 'undo_change'];

interface Call {
  name: string;
  skill?: SkillInfo;
  arguments: unknown;
}

const isCommand = ({ skill }: Call): boolean => skill?.source === 'builtin' && COMMANDS.includes(skill.name);
const changes = (call: Call): boolean =>
  call.skill !== undefined && call.skill.effect !== 'read' && !isCommand(call);
const rearranges = ({ skill }: Call): boolean =>
  skill?.source === 'builtin' && REARRANGING.includes(skill.name);
/** What comes after it may talk to a server, or need its port. */
const startsOrStops = (call: Call): boolean =>
  call.name === STOP_COMMAND ||
  (isCommand(call) && isRecord(call.arguments) && call.arguments.background === true);
const writesFile = (call: Call): boolean => changes(call) && call.skill?.source === 'builtin';

function fileOf({ skill, arguments: given }: Call, workspace: string): string | undefined {
  const path = isRecord(given) && skill && !WEB_SKILLS.includes(skill.name) && given.path;
  return typeof path === 'string' ? looksOf(resolve(workspace, path)) : undefined;
}

/** Starts each call once the earlier ones that it must follow have ended. A command may use any file. */
export function inFileOrder<One extends Call, Result>(
  calls: One[],
  workspace: string,
  run: (call: One, at: number) => Promise<Result>,
): Promise<Result[]> {
  const started: { call: One; file?: string; end: Promise<Result> }[] = [];
  for (const [at, call] of calls.entries()) {
    const file = fileOf(call, workspace);
    const earlier = started.filter(
      (other) =>
        (file !== undefined && file === other.file && (changes(call) || changes(other.call))) ||
        (call.skill && other.call.skill && (rearranges(call) || rearranges(other.call))) ||
        (isCommand(call) && (writesFile(other.call) || startsOrStops(other.call))) ||
        (call.name === STOP_COMMAND && isCommand(other.call)) ||
        (writesFile(call) && isCommand(other.call)),
    );
    const end =
      earlier.length > 0
        ? Promise.all(earlier.map((other) => other.end)).then(() => run(call, at))
        : run(call, at);
    started.push({ call, file, end });
  }
  return Promise.all(started.map(({ end }) => end));
}
