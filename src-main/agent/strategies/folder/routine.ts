// A small model cannot choose among a folder's tools, nor cite. So the search is made for it, it writes only the SQL and
// the sentences, and its prompts name no tool.
import { posix } from 'node:path';
import { lacksName } from '../../../documents/search/unknown-names';
import { citationsIn, cite } from '../../../domain/citations/syntax';
import { splitMessage } from '../../../domain/files/attached';
import { ProblemError } from '../../../domain/problem';
import { MEMORY_TOOLS } from '../../../protocol/events/memory';
import { DRAW_CHART, QUERY_TABLE, READ_DOCUMENT, SEARCH_DOCUMENTS } from '../../../protocol/team/skill';
import { withCitations } from '../../citations/cited-answer';
import { type Source, sourcesOf, unknownNamesOf } from '../../citations/sources';
import { followsRoutine } from '../../model/capabilities';
import { plainResultText } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import { fileTextIn } from '../constrained/fenced-blocks';
import { TABLE } from '../constrained/tables';
import { isGreeting } from '../project/request-kind';
import { answerGreeting } from '../short-prompt';
import type { Answer, TaskParts } from '../strategy';
import { answersLeftOut, lastTurns, shown } from './prompt';
import {
  addsUp,
  answersWanted,
  documentAskedBy,
  hasSeveralQuestions,
  mayCount,
  namesSubject,
  needsMoreThanPassages,
  refersBack,
} from './request';
import { RoutineSteps } from './steps';
import { withNamedValues } from './table/named-values';
import { type Queried, lackInWords, lookAt, queryFor } from './table/query';
import { LIST_FILES, answerFromTable } from './table/routine';
import { termsOf } from './table/terms';
import { withRowsLeftOut } from './table/left-out';

const WRITE_FILE = 'write_file';
/** An agent with any other skill has work that the routine knows nothing of. */
const SKILLS = [
  SEARCH_DOCUMENTS,
  READ_DOCUMENT,
  QUERY_TABLE,
  DRAW_CHART,
  WRITE_FILE,
  LIST_FILES,
  'search_files',
];
const TABLE_SKILLS = [QUERY_TABLE, DRAW_CHART, LIST_FILES];

const SHOWN = { passages: 3, ofReport: 5, turnsOfReport: 8, queryChars: 1000 };

class FolderRoutine {
  private readonly task: TaskParts;
  private readonly request: string;
  private queried?: Queried;

  constructor(private readonly steps: RoutineSteps) {
    ({ task: this.task, request: this.request } = steps);
  }

  async answer(): Promise<Answer> {
    const found = await this.search();
    const material = await this.material(found, SHOWN.passages);
    const lacking = this.steps.calls.flatMap(unknownNamesOf).map((name) => `${lacksName(name)} `);
    // Offered "if it does not hold the answer, say so", it says so wherever the words differ.
    const order =
      material.length > 0
        ? `${lacking.join('')}Answer in one or two sentences, with what the text above says about it, which may be in other words.`
        : 'No document speaks of it. Say so in one sentence.';
    const { text, reply } = await this.steps.ask(
      [...this.steps.lastTurn(), ...material],
      `Question: ${this.request}\n${order}`,
    );
    const said = this.steps.forTheUser(text, material);
    const cited = await withCitations(
      this.task,
      withRowsLeftOut(said, this.request, this.queried),
      this.steps.calls,
    );
    const nearest = [...new Set(found.slice(0, SHOWN.passages).map((source) => cite(source)))];
    // The user can then see for themselves whether it has missed the answer.
    const foot = citationsIn(cited).length === 0 && nearest.length > 0;
    return {
      text: foot ? `${cited}\n\nNearest passages: ${nearest.join(' ')}` : cited,
      cutShort: reply.cut_short,
    };
  }

  /** A file that is there is never replaced unseen: the new one gets a number. */
  async save(path: string): Promise<Answer> {
    const turns = lastTurns(this.task, SHOWN.turnsOfReport);
    const isOfChat = turns.length > 0 && (refersBack(this.request) || !namesSubject(this.request));
    const found = isOfChat ? [] : await this.material(await this.search(), SHOWN.ofReport);
    const order =
      'Write the text of the document now, as Markdown in one fenced block: a title, and then the facts above that belong in it, briefly. Add no others.';
    const { text, reply } = await this.steps.ask([...turns, ...found], `Request: ${this.request}\n${order}`);
    const written = fileTextIn(withoutTemplateTags(text), path);
    const left = isOfChat ? answersLeftOut(this.task, written, answersWanted(this.request)) : [];
    const whole = [written, ...left.map((answer) => `${answer}\n`)].join('\n');
    const content = await withCitations(this.task, whole, this.steps.calls, isOfChat);
    const free = await this.freeName(path);
    const { outcome } = await this.steps.call(WRITE_FILE, { path: free, content });
    if (outcome.kind !== 'error') {
      const why = free === path ? '' : `, since there is a ${path} already`;
      return { text: `Saved ${free}${why}:\n\n${content.trim()}`, cutShort: reply.cut_short };
    }
    if (outcome.problem.code !== 'denied') throw new ProblemError(outcome.problem);
    return { text: `${free} was not saved. It would have said:\n\n${content.trim()}` };
  }

  private async freeName(path: string): Promise<string> {
    const own = posix.normalize(path);
    const { outcome } = await this.steps.call(LIST_FILES, { pattern: own.replace(/\.\w+$/, '*$&') });
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    const taken = plainResultText(outcome).toLowerCase().split('\n');
    let free = own;
    for (let number = 2; taken.includes(free.toLowerCase()); number++)
      free = own.replace(/\.\w+$/, `-${number}$&`);
    return free === own ? path : free;
  }

  private async search(): Promise<Source[]> {
    const earlier = this.task.connection.brief.history.at(-1)?.prompt;
    const before = earlier && refersBack(this.request) ? ` ${splitMessage(earlier).words}` : '';
    const call = await this.steps.call(SEARCH_DOCUMENTS, {
      question: (this.request + before).slice(0, SHOWN.queryChars),
    });
    if (call.outcome.kind === 'error') throw new ProblemError(call.outcome.problem);
    return sourcesOf(call);
  }

  /** Where figures are to be added up, it sees the query's result and no rows, which it would add up itself. */
  private async material(found: Source[], most: number): Promise<string[]> {
    const at = found.findIndex(({ path }) => TABLE.test(path));
    const table = found[at];
    const isSum = addsUp(this.request);
    const passages = shown(found.slice(0, most));
    if (!table || !(isSum || at === 0) || !this.task.toolbox.hasBuiltIn(QUERY_TABLE)) return passages;
    const { path, place } = table;
    const where = { path, ...(place.startsWith('sheet ') && { sheet: place.slice('sheet '.length) }) };
    const look = await lookAt(this.steps, where);
    const terms = termsOf(
      this.request,
      await withNamedValues(this.steps, where, look.text),
      this.steps.earlier(),
    );
    // A word that stands in many rows asks for more of them than a passage has.
    const spansRows = isSum || mayCount(this.request) || terms.conditions.length > 0;
    if (!spansRows && !terms.namesFigure) return passages;
    const result = look.ok ? await queryFor(this.steps, where, terms) : undefined;
    if ((!result || result.lacksName) && !spansRows) return passages;
    this.queried = result;
    const wantsMore = most > SHOWN.passages || hasSeveralQuestions(this.request);
    const prose = found.filter((one, rank) => !TABLE.test(one.path) && (rank < at || wantsMore));
    return [
      ...shown(prose.slice(0, most - 2)),
      (result?.lacksName ? lackInWords(result) : result?.material) ??
        `The figures in ${path} could not be worked out.`,
    ];
  }
}

/** Undefined where the routine does not fit the task, which is then worked on as any other. */
export async function answerFromFolder(task: TaskParts): Promise<Answer | undefined> {
  const { connection, assignment, toolbox } = task;
  const { delegates, handoffs, read_only, agent } = connection.brief;
  const { words, files } = splitMessage(assignment.task);
  const worksAlone = delegates.length + handoffs.length === 0 && !agent.verify && !agent.relay;
  const searches = toolbox.hasBuiltIn(SEARCH_DOCUMENTS);
  const hasOnlyThese = toolbox.skills.every(({ name }) => (searches ? SKILLS : TABLE_SKILLS).includes(name));
  const hasOtherFiles = files.some(({ path }) => searches || !TABLE.test(path));
  // They are on offer only where the request speaks of the memory.
  if (toolbox.names().some((name) => MEMORY_TOOLS.includes(name))) return undefined;
  if (!worksAlone || !hasOnlyThese || assignment.options || hasOtherFiles) return undefined;
  if (!(await followsRoutine(connection, ['f0']))) return undefined;
  if (isGreeting(words)) return answerGreeting(task);
  const steps = new RoutineSteps(task, words);
  if (!searches) return steps.eachQuestion(answerFromTable);
  const path = toolbox.hasBuiltIn(WRITE_FILE) && !read_only ? documentAskedBy(words) : undefined;
  if (path) return /\.(docx|md|txt)$/i.test(path) ? new FolderRoutine(steps).save(path) : undefined;
  return needsMoreThanPassages(words) ? undefined : new FolderRoutine(steps).answer();
}
