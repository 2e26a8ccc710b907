// A small model's work on code. Muster runs the tests, finds the functions and makes the edits; the model only rewrites.
import { asText } from '../../../domain/messages';
import { ProblemError, fail } from '../../../domain/problem';
import { RUN_TEST } from '../../../domain/run/verify';
import { clipped, counted } from '../../../domain/words/figures';
import type { Stage } from '../../../protocol/events/plan';
import type { Frame } from '../../context/window';
import { NO_TESTS, foundNoTests, unlessNoTests } from '../../tools/project-tests';
import { fieldsOf, resultText } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import { AFTER_BLOCK, blockIn, fencedFile } from '../constrained/fenced-blocks';
import type { Answer, TaskParts } from '../strategy';
import { askKind } from './closed-questions';
import { type Code, CodeFinder } from './code-finder';
import { namesIn, namesInCode, reindented } from './definitions';
import { type NewFunction, editsToAdd, functionAskedBy } from './new-function';
import { showStage } from './progress';
import { callSpelledOut, kindOf, speaksOfFault } from './request-kind';
import { type Edit, bypassedBy, editsFor, gistOf, importEdit, importsFor } from './rewrite';
import { shortFrame } from '../short-prompt';
import { type Failure, inWords, readFailure } from './test-failure';

const MOST_TRIES = 8;
/** With no failing test to go by, the reviewer may simply be wrong. */
const MOST_TRIES_FOR_REVIEWER = 2;
const RETRY_TEMPERATURE = 0.8;
const CAUSE_TOKENS = 80;
const CODE_TOKENS = 900;
const HEAD_LINES = 40;

type TestRun = Failure | 'passed' | 'none';

/** The code that the model is shown, and the failure if that bears on the request. */
interface Subject {
  code: Code[];
  failure?: string;
  adds?: NewFunction;
}

function shown({ code, failure }: Subject): string {
  const files = [...new Set(code.map(({ path }) => path))].map((path) => {
    const texts = code.filter((one) => one.path === path).map(({ text }) => reindented(text, ''));
    return `In ${path}:\n${fencedFile(texts.join('\n\n'), path)}`;
  });
  return [...files, failure].filter(Boolean).join('\n\n');
}

/** The definition that a text names first. */
function blamedIn(text: string, code: Code[]): Code | undefined {
  return namesIn(text).flatMap((word) => code.filter(({ name }) => name === word))[0];
}

const passedIn = (tests: TestRun): number => (typeof tests === 'string' ? Infinity : tests.passed);

export class Repair {
  private readonly finder: CodeFinder;
  private readonly request: string;
  private readonly kept: Edit[] = [];
  private readonly isRevision: boolean;
  private testRuns = 0;
  private tries = 0;

  constructor(private readonly task: TaskParts) {
    this.finder = new CodeFinder(task.toolbox);
    this.request = task.assignment.task;
    this.isRevision = task.connection.request.content.task_name === 'revise';
  }

  /** Undefined where no code was found to work on. */
  async answer(): Promise<Answer | undefined> {
    const { task, request } = this;
    const call = callSpelledOut(request);
    if (call && task.toolbox.hasBuiltIn(call.name)) {
      const outcome = await this.finder.call(call.name, Object(call.arguments));
      if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
      return this.report(await this.test(), resultText(outcome));
    }
    const added = await this.addFunction();
    if (added) return added;
    const byWords = kindOf(request);
    const kind = byWords ?? (await askKind(task, request));
    if (kind === 'chore') return undefined;
    const isAsked = kind !== 'change' && kind !== 'statement';
    const isOfFault = kind === 'statement' || (!byWords && !isAsked) || speaksOfFault(request);
    await this.show(isAsked ? 'none' : 'test', 'vr0');
    let tests: TestRun = isAsked && !isOfFault ? 'none' : await this.test();
    await this.show('find', 'r0');
    let subject = await this.subjectOf(tests, isOfFault);
    if (subject.code.length === 0) return void (await this.show('work', task.conversation.nextId));
    if (isAsked || task.connection.brief.read_only) return this.explain(subject);
    const isInDoubt = kind === 'statement' && !subject.failure && !speaksOfFault(request);
    if (isInDoubt && (await askKind(task, request)) === 'question') return this.explain(subject);
    await this.show('change', task.conversation.nextId);
    // Each round mends one fault, and the next begins at the failure that is then first.
    while (subject.code.length > 0) {
      const better = await this.improve(subject, tests);
      if (!better) break;
      tests = better;
      if (typeof tests === 'string' || !subject.failure) return this.report(tests);
      subject = await this.subjectOf(tests, isOfFault);
      if (!subject.failure) return this.report(tests);
    }
    if (this.isRevision && typeof tests === 'string')
      fail('nothing_changed', 'Nothing more was found to change, so the first change stands.');
    return this.giveUp(tests);
  }

  /** Undefined unless the request names a new function, and its file. */
  private async addFunction(): Promise<Answer | undefined> {
    const { task, finder } = this;
    const wanted =
      this.isRevision || task.connection.brief.read_only ? undefined : functionAskedBy(this.request);
    const end = wanted && (await finder.endOf(wanted.path, wanted.name));
    if (!end) return undefined;
    await this.show('test', 'vr0');
    const before = await this.test();
    await this.show('change', task.conversation.nextId);
    const tests = await this.improve({ code: [end], adds: { name: wanted.name, end } }, before);
    return tests ? this.report(tests) : this.giveUp(before);
  }

  private async giveUp(tests: TestRun): Promise<never> {
    const changed =
      this.kept.length > 0 ? `${this.describeKept()} Fewer tests fail.` : 'The files are as they were.';
    const cause = typeof tests === 'string' ? '' : ` The tests still fail: ${clipped(tests.message)}`;
    const message = `No change that works was found in ${counted(this.tries, 'attempt')}. ${changed}${cause}`;
    await this.task.connection.warn('verify_failed', message);
    return fail('verify_failed', message, { hint: 'Say which function is at fault, or use a larger model.' });
  }

  private show(stage: Stage, next?: string): Promise<void> {
    return showStage(this.task.connection, stage, next);
  }

  private async test(): Promise<TestRun> {
    const { toolbox, connection } = this.task;
    const outcome = await toolbox.runUnasked(
      `vr${this.testRuns++}`,
      { name: RUN_TEST, arguments: {} },
      unlessNoTests,
    );
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    if (foundNoTests(outcome)) return 'none';
    const { passed, output } = fieldsOf(outcome);
    return passed ? 'passed' : readFailure(asText(output), connection.brief.skills.setup.workspace);
  }

  private async subjectOf(tests: TestRun, isOfFault: boolean): Promise<Subject> {
    const { finder, request } = this;
    const named = this.kept.length > 0 ? [] : namesIn(request);
    if (typeof tests !== 'string') {
      const test = await finder.testAt(tests);
      const hints = `${request} ${test?.path.replace(/test_?/g, '') ?? ''}`;
      const names = [...namesInCode(`${test?.statement ?? ''}\n${test?.text ?? ''}`), ...named];
      const code = await finder.around(await finder.inTrace(tests), names, hints);
      const failure = `This test fails:\n${test ? `${fencedFile(test.text, test.path)}\n` : ''}${inWords(tests, test?.statement ?? '')}`;
      if (isOfFault || named.some((word) => test?.text.includes(word) && finder.defined.has(word)))
        return { code, failure };
    }
    return { code: await finder.around([], named, request) };
  }

  private async explain(subject: Subject): Promise<Answer> {
    const { task } = this;
    await this.show('none');
    const aside = `${shown(subject)}\n\n[${clipped(this.request)}\nAnswer from this code, in a few plain sentences. You have changed no file.]`;
    const { text, reply } = await task.conversation.ask({
      frame: () => shortFrame(task, aside),
      temperature: 0,
    });
    return { text: withoutTemplateTags(text), cutShort: reply.cut_short };
  }

  /**
   * Has the model write code once. Asked in one go, it names the faulty function and then works around it in another, so
   * it is first asked only for the cause. It keeps to its first guess, so later tries go to the places not yet `tried`.
   */
  private async write(
    { code, failure, adds }: Subject,
    tried: (Code | undefined)[],
    suspect?: Code,
  ): Promise<string> {
    const { conversation } = this.task;
    const temperature = tried.length === 0 ? 0 : RETRY_TEMPERATURE;
    // The likeliest place has two tries for each of the others'.
    const turns = (one: Code): number =>
      tried.filter((other) => other === one).length / (one === code[0] ? 2 : 1);
    let target =
      code.length > 1 && tried.length === 0
        ? undefined
        : (suspect ?? code.toSorted((a, b) => turns(a) - turns(b))[0]);
    // Once a fault is mended, the request would lead it to look for that one again.
    const task = this.kept.length > 0 ? 'Make this test pass.' : undefined;
    const frame = (aside?: string): Frame => ({ ...shortFrame(this.task, aside), task });
    conversation.transcript.rewind(0);
    conversation.transcript.entries.push({ kind: 'note', text: shown({ code, failure }) });
    if (failure) {
      const place = target ? `\`${target.name}\`` : 'the code';
      conversation.transcript.note(`The test is right. Say in one sentence what is wrong in ${place}.`);
      const { text } = await conversation.ask({
        frame,
        purpose: 'argument',
        stop: ['\n\n', '```'],
        maxTokens: CAUSE_TOKENS,
        temperature,
        accepts: () => true,
      });
      if (text.trim()) conversation.transcript.said(text);
      target ??= blamedIn(text, code);
    }
    tried.push(target);
    const what = target ? `\`${target.name}\`` : 'the function that must change';
    const wanted = adds ? `only the new function \`${adds.name}\`, whole` : `${what}, corrected and whole`;
    const { text, reply } = await conversation.ask({
      frame: () => frame(`[Write ${wanted}, in one fenced block. No comments, no tests.]`),
      purpose: 'argument',
      stop: AFTER_BLOCK,
      maxTokens: CODE_TOKENS,
      temperature,
    });
    return reply.cut_short ? '' : (blockIn(text)?.text ?? text);
  }

  /** Tries until the tests stand better, and gives how they then stand. A model that sees its failed tries copies them. */
  private async improve(subject: Subject, before: TestRun): Promise<TestRun | undefined> {
    const { finder, request } = this;
    const tried = new Set(['']);
    const targets: (Code | undefined)[] = [];
    let suspect: Code | undefined;
    while (this.tries < (this.isRevision && !subject.failure ? MOST_TRIES_FOR_REVIEWER : MOST_TRIES)) {
      this.tries += 1;
      const written = await this.write(subject, targets, suspect);
      const edits = subject.adds
        ? editsToAdd(subject.adds, written)
        : editsFor(subject.code, written, (name) => !finder.defined.has(name), request);
      // What was worked around is tried first.
      suspect = subject.failure
        ? bypassedBy(
            edits,
            subject.code.filter((one) => !targets.includes(one)),
          )
        : undefined;
      if (suspect) continue;
      const imports = importsFor(subject.code, edits, written, subject.failure);
      const gist = [...edits.map(({ new_text }) => gistOf(new_text)), ...imports.values()].join('\n');
      if (tried.has(gist)) continue;
      tried.add(gist);
      const made = await this.make(edits, imports);
      if (made.length === 0) continue;
      const after = await this.test();
      if (subject.failure ? passedIn(after) > passedIn(before) : passedIn(after) >= passedIn(before)) {
        this.kept.push(...made);
        return after;
      }
      for (const { path, old_text, new_text } of made.toReversed())
        if (!(await this.edit({ path, old_text: new_text, new_text: old_text })))
          fail('verify_failed', `A change to ${path} failed the tests, and could not be taken out again.`, {
            hint: "Undo the run's changes.",
          });
    }
    return undefined;
  }

  /** Gives the edits that were made. */
  private async make(edits: Edit[], imports: Map<string, string[]>): Promise<Edit[]> {
    const made: Edit[] = [];
    for (const edit of edits) if (await this.edit(edit)) made.push(edit);
    for (const [path, lines] of imports) {
      const edit = importEdit(path, await this.finder.lines(path, 1, HEAD_LINES), lines);
      if (edit && (await this.edit(edit))) made.push(edit);
    }
    return made;
  }

  /** False if its text does not fit the file. Any other failure, such as a denial, ends the task. */
  private async edit(edit: Edit): Promise<boolean> {
    const outcome = await this.finder.call('edit_file', edit);
    if (outcome.kind === 'error' && outcome.problem.code !== 'skill_failed')
      throw new ProblemError(outcome.problem);
    return outcome.kind === 'result';
  }

  private describeKept(): string {
    return `Changed ${[...new Set(this.kept.map(({ path }) => `\`${path}\``))].join(' and ')}.`;
  }

  private async report(tests: TestRun, done = this.describeKept()): Promise<Answer> {
    if (typeof tests === 'string')
      return { text: `${done} ${tests === 'passed' ? 'The tests pass.' : NO_TESTS}`, byMuster: true };
    await this.task.connection.warn('tests_failed', `A test fails: ${clipped(tests.message)}`);
    return { text: `${done} The tests fail.`, byMuster: true };
  }
}
