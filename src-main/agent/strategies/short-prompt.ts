// Prompts that offer no tool, and so say nothing of tools either.
import { situationLine } from '../../domain/run/situation';
import { nameOf } from '../../domain/team/agents';
import { sentencesOf } from '../../domain/words/sentences';
import type { Frame } from '../context/window';
import { withoutTemplateTags } from '../tools/text-calls';
import type { Answer, TaskParts } from './strategy';

const WHO_DOES_IT = /\b((lead|manage|run) (a|the|this|your) team|teammates?|delegate)\b|\byourself\W*$/i;
const HAS_A_YEAR = /(?<![$\d])(19|20)\d\d\b/;

function instructionsWithoutTools({ connection, toolbox }: TaskParts): string[] {
  const tools = toolbox.names();
  return sentencesOf(connection.brief.agent.instructions ?? '').filter(
    (sentence) => !tools.some((name) => sentence.includes(name)),
  );
}

/** For a routine. */
export function shortFrame(task: TaskParts, aside?: string): Frame {
  const { agent } = task.connection.brief;
  const system = `You are ${nameOf(agent)} (id: ${agent.id}).\n${instructionsWithoutTools(task).join(' ')}`;
  return { view: 'plain', system: system.trim(), aside };
}

export async function answerGreeting(task: TaskParts): Promise<Answer> {
  const { text } = await task.conversation.ask({
    frame: () => shortFrame(task, '[Answer in one sentence.]'),
  });
  return { text: withoutTemplateTags(text) };
}

/** For a problem that an agent solves alone. Told that it leads a team, a small model acts one out, and reasons worse. */
export function frameWithoutTeam(task: TaskParts): Frame {
  const names = task.connection.brief.delegates.flatMap(({ id, name }) => [id, name]);
  const own = instructionsWithoutTools(task).filter(
    (sentence) =>
      !WHO_DOES_IT.test(sentence) && !sentence.split(/[^\w-]+/).some((word) => names.includes(word)),
  );
  const { started_on, skills } = task.connection.brief;
  const today = HAS_A_YEAR.test(task.assignment.task)
    ? `\n\n${situationLine(started_on, skills.setup.workspace)}`
    : '';
  return { view: 'plain', system: own.join(' ') + today };
}
