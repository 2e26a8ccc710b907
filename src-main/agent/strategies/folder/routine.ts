// A small model cannot choose among a folder's tools, nor cite. So the search is made for it, it writes only the SQL and
// the sentences, and its prompts name no tool.
import { posix } from 'node:path';
import { parseLoosely } from '../../../models/repair';
import { lacksName } from '../../../documents/search/unknown-names';
import { citationsIn, cite } from '../../../domain/citations/syntax';
import { splitMessage } from '../../../domain/files/attached';
import { ProblemError } from '../../../domain/problem';
import { FORGET, REMEMBER, SEARCH_CHATS } from '../../../protocol/events/memory';
import { DRAW_CHART, QUERY_TABLE, READ_DOCUMENT, SEARCH_DOCUMENTS } from '../../../protocol/team/skill';
import { withCitations } from '../../citations/cited-answer';
import { type Source, sourcesOf, unknownNamesOf } from '../../citations/sources';
import type { Question } from '../../conversation';
import { capabilitiesOf } from '../../model/capabilities';
import type { Done } from '../../tools/progress';
import { plainResultText, succeeded } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import { fileTextIn } from '../constrained/fenced-blocks';
import { FIRST_ROWS, TABLE, foundNothing } from '../constrained/tables';
import { isGreeting } from '../project/request-kind';
import { shortFrame } from '../project/short-prompt';
import type { Answer, TaskParts } from '../strategy';
import { frameOf, lastTurns, shown } from './prompt';
import {
  addsUp,
  countsRows,
  documentAskedBy,
  mayCount,
  namesSubject,
  needsMoreThanPassages,
  refersBack,
  standsAlone,
} from './request';

const WRITE_FILE = 'write_file';
const LIST_FILES = 'list_files';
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
const MEMORY_TOOLS: string[] = [REMEMBER, FORGET, SEARCH_CHATS];
const SHOWN = { passages: 3, ofReport: 5, turnsOfReport: 8, queryChars: 1000 };
const SQL = {
  type: 'object',
  properties: { sql: { type: 'string', maxLength: 400 } },
  required: ['sql'],
  additionalProperties: false,
};
const MOST_QUERIES = 2;

class FolderRoutine {
  private readonly calls: Done[] = [];
  private steps = 0;

  constructor(
    private readonly task: TaskParts,
    private readonly request: string,
  ) {}

  async answer(): Promise<Answer> {
    const found = await this.search();
    const material = await this.material(found, SHOWN.passages);
    const lacking = this.calls.flatMap(unknownNamesOf).map((name) => `${lacksName(name)} `);
    // Offered "if it does not hold the answer, say so", it says so wherever the words differ.
    const order =
      material.length > 0
        ? `${lacking.join('')}Answer in one or two sentences, with what the text above says about it, which may be in other words.`
        : 'No document speaks of it. Say so in one sentence.';
    const { text, reply } = await this.ask(
      [...this.lastTurn(), ...material],
      `Question: ${this.request}\n${order}`,
    );
    const cited = await withCitations(
      this.task,
      this.withKnownCurrency(withoutTemplateTags(text), material),
      this.calls,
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
    const { text, reply } = await this.ask([...turns, ...found], `Request: ${this.request}\n${order}`);
    const content = await withCitations(
      this.task,
      fileTextIn(withoutTemplateTags(text), path),
      this.calls,
      isOfChat,
    );
    const free = await this.freeName(path);
    const { outcome } = await this.call(WRITE_FILE, { path: free, content });
    if (outcome.kind !== 'error') {
      const why = free === path ? '' : `, since there is a ${path} already`;
      return { text: `I saved ${free}${why}:\n\n${content.trim()}`, cutShort: reply.cut_short };
    }
    if (outcome.problem.code !== 'denied') throw new ProblemError(outcome.problem);
    return { text: `${free} was not saved. It would have said:\n\n${content.trim()}` };
  }

  private async freeName(path: string): Promise<string> {
    const own = posix.normalize(path);
    const { outcome } = await this.call(LIST_FILES, { pattern: own.replace(/\.\w+$/, '*$&') });
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    const taken = plainResultText(outcome).toLowerCase().split('\n');
    let free = own;
    for (let number = 2; taken.includes(free.toLowerCase()); number++)
      free = own.replace(/\.\w+$/, `-${number}$&`);
    return free === own ? path : free;
  }

  /** It puts a dollar sign before any sum. */
  private withKnownCurrency(text: string, material: string[]): string {
    const notes = this.task.connection.brief.memory?.notes ?? [];
    const given = [this.request, ...this.lastTurn(), ...material, ...notes.map((note) => note.text)].join();
    return /\$|dollar|USD/i.test(given) ? text : text.replace(/(?<![\w$])\$(?=\d)/g, '');
  }

  /** Where it is not needed, its details seep into the answer. */
  private lastTurn(): string[] {
    return lastTurns(this.task, standsAlone(this.request) ? 0 : 1);
  }

  private async search(): Promise<Source[]> {
    const earlier = this.task.connection.brief.history.at(-1)?.prompt;
    const before = earlier && refersBack(this.request) ? ` ${splitMessage(earlier).words}` : '';
    const call = await this.call(SEARCH_DOCUMENTS, {
      question: (this.request + before).slice(0, SHOWN.queryChars),
    });
    if (call.outcome.kind === 'error') throw new ProblemError(call.outcome.problem);
    return sourcesOf(call);
  }

  /** Where figures are to be added up, it sees the query's result and no rows, which it would add up itself. */
  private async material(found: Source[], most: number): Promise<string[]> {
    const at = found.findIndex(({ path }) => TABLE.test(path));
    const table = found[at];
    const isWanted = addsUp(this.request) || (at === 0 && mayCount(this.request));
    if (!table || !isWanted || !this.task.toolbox.hasBuiltIn(QUERY_TABLE)) return shown(found.slice(0, most));
    const prose = found.filter(({ path }, rank) => !TABLE.test(path) && (rank < at || most > SHOWN.passages));
    const result = (await this.query(table)) ?? `The figures in ${table.path} could not be worked out.`;
    return [...shown(prose.slice(0, most - 2)), result];
  }

  private async query({ path, place }: Source): Promise<string | undefined> {
    const table = { path, ...(place.startsWith('sheet ') && { sheet: place.slice('sheet '.length) }) };
    const look = await this.call(QUERY_TABLE, { ...table, sql: FIRST_ROWS });
    if (!succeeded(look.outcome)) return undefined;
    // It may not pass for the source of a total.
    this.calls.pop();
    const material = [
      ...this.lastTurn(),
      `The first rows of the table "data":\n${plainResultText(look.outcome)}`,
    ];
    const hint = countsRows(this.request, `${path} ${place}`)
      ? 'To count rows, use COUNT(*). Use SUM only for a column that holds the quantity asked about.'
      : 'To compare names, use SUM and GROUP BY.';
    const order = `Question: ${this.request}\nWrite the SQLite query that answers it from all rows, with FROM data and the columns above. ${hint} Reply as {"sql": ...}.`;
    for (let tries = 0; tries < MOST_QUERIES; tries++) {
      const { text } = await this.ask(material, order, { format: SQL });
      const sql = String(Object(parseLoosely(text)).sql ?? '');
      const { outcome } = await this.call(QUERY_TABLE, { ...table, sql });
      const result = plainResultText(outcome);
      if (succeeded(outcome) && !foundNothing(result)) return `${sql}\ngave:\n${result}`;
      material.push(`This query was wrong: ${sql}\n${result}`);
    }
    return undefined;
  }

  private ask(material: string[], order: string, { format }: Pick<Question, 'format'> = {}) {
    const frame = () => frameOf(this.task, material, order, format === undefined);
    return this.task.conversation.ask({ frame, format, temperature: 0 });
  }

  private async call(name: string, given: object): Promise<Done> {
    const call = { name, arguments: given };
    const done = { ...call, outcome: await this.task.toolbox.runUnasked(`f${this.steps++}`, call) };
    this.calls.push(done);
    return done;
  }
}

/** A task that has begun goes on as it began, whatever its model is now. */
async function isSmall({ connection }: TaskParts): Promise<boolean> {
  if (connection.recorded('f0')) return true;
  const first = connection.recorded('m0')?.input;
  const { small, toolMode } =
    (first?.kind === 'model' && first.capabilities) || (await capabilitiesOf(connection));
  return small && toolMode === 'constrained';
}

/** Undefined where the routine does not fit the task, which is then worked on as any other. */
export async function answerFromFolder(task: TaskParts): Promise<Answer | undefined> {
  const { connection, assignment, toolbox, conversation } = task;
  const { delegates, handoffs, read_only, agent } = connection.brief;
  const { words, files } = splitMessage(assignment.task);
  const worksAlone = delegates.length + handoffs.length === 0 && !agent.verify && !agent.relay;
  const hasOnlyThese = toolbox.skills.every(({ name }) => SKILLS.includes(name));
  // They are on offer only where the request speaks of the memory.
  if (toolbox.names().some((name) => MEMORY_TOOLS.includes(name))) return undefined;
  if (!worksAlone || !hasOnlyThese || assignment.options || files.length > 0 || !(await isSmall(task)))
    return undefined;
  if (isGreeting(words)) {
    const { text } = await conversation.ask({ frame: () => shortFrame(task, '[Answer in one sentence.]') });
    return { text: withoutTemplateTags(text) };
  }
  const path = toolbox.hasBuiltIn(WRITE_FILE) && !read_only ? documentAskedBy(words) : undefined;
  const routine = new FolderRoutine(task, words);
  if (path) return /\.(docx|md|txt)$/i.test(path) ? routine.save(path) : undefined;
  return needsMoreThanPassages(words) ? undefined : routine.answer();
}
