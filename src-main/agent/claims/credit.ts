// Where an answer passes its own words off as a teammate's.
import { changeProse } from '../../domain/words/prose';
import type { Teammate } from '../../protocol/frames/agent';
import { orderedAgents } from '../orders';
import type { TaskParts } from '../strategies/strategy';
import { VOTE } from '../tools/names';
import { resultText } from '../tools/results';

/** Stands for the teammate's name. */
const NAME = String.raw`(?<!\w)\0(?!\w)`;
const CREDIT = new RegExp(
  [
    String.raw`\b(by|from|according to|I asked) (the |our )?${NAME}(?! (of|who)\b)`,
    String.raw`${NAME}['’]s (\w+ )?(answer|reply|result|output|note|explanation|summary|report|findings|review|code|draft)`,
    String.raw`${NAME} (has |then |also )?(wrote|written|made|found|said|says|gave|explains|\w{3,}ed)\b`,
    String.raw`^[#*_ ]*(The )?${NAME}[*_]*:`,
  ].join('|'),
  'im',
);

/** Whether the text, outside its code, gives work to one of these names. They count only in their letter case. */
export function credits(text: string, names: string[]): boolean {
  const prose: string[] = [];
  changeProse(text, (stretch) => (prose.push(stretch), stretch));
  return names.some((name) => CREDIT.test(prose.join('\n').replaceAll(name, '\0')));
}

/** The teammates to whom the text gives work, although the task never asked them. In doubt, it did. */
export function falselyCredited({ connection, toolbox, assignment }: TaskParts, text: string): Teammate[] {
  const { delegates, history } = connection.brief;
  const { calls } = toolbox.progress;
  // A skill may have asked them, and so may an earlier try, whose result comes as material.
  const askedOtherwise = calls.some(
    ({ name, skill }) => name === VOTE || (skill && skill.source !== 'builtin'),
  );
  const unasked = delegates.filter((mate) => !toolbox.progress.wasTried(mate));
  if (askedOtherwise || assignment.material || unasked.length === 0) return [];
  const ordered = orderedAgents(assignment.task, delegates);
  // The name may be an ordinary noun in what it has read, or be meant of an earlier turn. With nobody asked, the
  // reply more likely tells what the team can do.
  const isNew = (name: string): boolean =>
    history.length === 0 &&
    unasked.length < delegates.length &&
    [assignment.task, ...calls.map(({ outcome }) => resultText(outcome))].every(
      (read) => !read.toLowerCase().includes(name.toLowerCase()),
    );
  return unasked.filter((mate) => {
    const { name } = mate;
    if (ordered.includes(mate)) return credits(text, [name, name.toLowerCase()]);
    return name !== name.toLowerCase() && credits(text, [name]) && isNew(name);
  });
}
