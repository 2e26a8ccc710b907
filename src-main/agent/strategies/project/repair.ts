// A small model's work on code. Muster runs the tests, finds the functions and makes the edits; the model only rewrites.
import { asText } from '../../../domain/messages';
import { ProblemError, fail } from '../../../domain/problem';
import { RUN_TEST } from '../../../domain/run/verify';
import { clipped, counted } from '../../../domain/words/figures';
import { NO_TESTS, foundNoTests, unlessNoTests } from '../../tools/project-tests';
import { fieldsOf } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import { AFTER_BLOCK, blockIn, fencedFile } from '../constrained/fenced-blocks';
import type { Answer, TaskParts } from '../strategy';
import { type Code, CodeFinder } from './code-finder';
import { namesIn, namesInCode, reindented } from './definitions';
import { kindOf, speaksOfFault } from './request-kind';
import { type Edit, editsFor, gistOf, importEdit, importsFor } from './rewrite';
import { chooseShortly, shortFrame } from './short-prompt';
import { type Failure, readFailure } from './test-failure';

const MOST_TRIES = 6;
const RETRY_TEMPERATURE = 0.8;
const HEAD_LINES = 40;
const WHICH_KIND =
  '[Does that message ask for a "change" to the code, or is it only a "question"? Reply as {"choice": ...}.]';

type TestRun = Failure | 'passed' | 'none';

/** The code that the model is shown, and the failure if that bears on the request. */
interface Subject {
  code: Code[];
  failure?: string;
}

function shown({ code, failure }: Subject): string {
  const files = [...new Set(code.map(({ path }) => path))].map((path) => {
    const texts = code.filter((one) => one.path === path).map(({ text }) => reindented(text, ''));
    return `In ${path}:\n${fencedFile(texts.join('\n\n'), path)}`;
  });
  return [...files, failure].filter(Boolean).join('\n\n');
}

/** The first try leaves the place to the model. Later ones go through the places, since it keeps to its first guess. */
function whatToWrite({ code, failure }: Subject, tries: number): string {
  const one = code.length === 1 ? code[0] : tries > 0 ? code[(tries - 1) % code.length] : undefined;
  const what = one ? `\`${one.name}\`` : 'the function that must change';
  const first = failure
    ? `The test is right. Say in one sentence what is wrong in ${one ? what : 'the code'}. Then write`
    : 'Write';
  return `[${first} ${what}, corrected and whole, in one fenced block. No comments, no tests.]`;
}

export class Repair {
  private readonly finder: CodeFinder;
  private readonly request: string;
  private readonly kept: Edit[] = [];
  private readonly tried = new Set<string>();
  private testRuns = 0;
  private tries = 0;

  constructor(private readonly task: TaskParts) {
    this.finder = new CodeFinder(task.toolbox);
    this.request = task.assignment.task;
  }

  /** Undefined where no code was found to work on. */
  async answer(): Promise<Answer | undefined> {
    const { task, request } = this;
    const kind = kindOf(request) ?? (await this.askKind());
    if (kind === 'chore') return undefined;
    const isAsked = kind !== 'change' && kind !== 'statement';
    const isOfFault = kind === 'statement' || speaksOfFault(request);
    let tests: TestRun = isAsked && !isOfFault ? 'none' : await this.test();
    let subject = await this.subjectOf(tests, isOfFault);
    if (subject.code.length === 0) return undefined;
    if (isAsked || task.connection.brief.read_only) return this.explain(subject);
    const isInDoubt = kind === 'statement' && !subject.failure && !speaksOfFault(request);
    if (isInDoubt && (await this.askKind()) === 'question') return this.explain(subject);
    // Each round mends one fault, and the next begins at the failure that is then first.
    while (subject.code.length > 0) {
      const better = await this.improve(subject, tests);
      if (!better) break;
      tests = better;
      if (typeof tests === 'string' || !subject.failure) return this.report(tests);
      subject = await this.subjectOf(tests, isOfFault);
      if (!subject.failure) return this.report(tests);
    }
    const changed =
      this.kept.length > 0 ? `${this.describeKept()} Fewer tests fail.` : 'The files are as they were.';
    const cause = typeof tests === 'string' ? '' : ` The tests still fail: ${clipped(tests.message)}`;
    const message = `No change that works was found in ${counted(this.tries, 'attempt')}. ${changed}${cause}`;
    await task.connection.warn('verify_failed', message);
    return fail('verify_failed', message, { hint: 'Say which function is at fault, or use a larger model.' });
  }

  private askKind(): Promise<string | undefined> {
    return chooseShortly(this.task, WHICH_KIND, ['change', 'question']);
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
    const named = namesIn(request);
    if (typeof tests !== 'string') {
      const test = await finder.testAt(tests);
      const hints = `${request} ${test?.path.replace(/test_?/g, '') ?? ''}`;
      const names = [...namesInCode(test?.text ?? ''), ...named];
      const code = await finder.around(await finder.inTrace(tests), names, hints);
      const failure = `This test fails:\n${test ? `${fencedFile(test.text, test.path)}\n` : ''}${tests.message}`;
      if (isOfFault || named.some((word) => test?.text.includes(word) && finder.defined.has(word)))
        return { code, failure };
    }
    return { code: await finder.around([], named, request) };
  }

  private async explain(subject: Subject): Promise<Answer> {
    const { task } = this;
    const aside = `${shown(subject)}\n\n[Answer from this code, briefly. You have changed no file.]`;
    const { text, reply } = await task.conversation.ask({
      frame: () => shortFrame(task, aside),
      temperature: 0,
    });
    return { text: withoutTemplateTags(text), cutShort: reply.cut_short };
  }

  /** Tries until the tests stand better, and gives how they then stand. A model that sees its failed tries copies them. */
  private async improve(subject: Subject, before: TestRun): Promise<TestRun | undefined> {
    const { task, finder, request } = this;
    for (let round = 0; this.tries < MOST_TRIES; round++) {
      this.tries += 1;
      const { text, reply } = await task.conversation.ask({
        frame: () => shortFrame(task, `${shown(subject)}\n\n${whatToWrite(subject, round)}`),
        purpose: 'argument',
        stop: AFTER_BLOCK,
        temperature: round === 0 ? 0 : RETRY_TEMPERATURE,
      });
      const written = reply.cut_short ? '' : (blockIn(text)?.text ?? text);
      const edits = editsFor(subject.code, written, (name) => !finder.defined.has(name), request);
      const gist = edits.map(({ new_text }) => gistOf(new_text)).join('\n');
      if (edits.length === 0 || this.tried.has(gist)) continue;
      this.tried.add(gist);
      const made = await this.make(edits, written);
      const after = made.length > 0 ? await this.test() : before;
      const [was, is] = [before, after].map((run) => (typeof run === 'string' ? 0 : run.count));
      if (made.length > 0 && (subject.failure ? Number(is) < Number(was) : Number(is) <= Number(was))) {
        this.kept.push(...edits);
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

  /** Gives those that were made, with the imports that they needed. */
  private async make(edits: Edit[], written: string): Promise<Edit[]> {
    const made: Edit[] = [];
    for (const edit of edits) {
      if (!(await this.edit(edit))) continue;
      made.push(edit);
      const imports = importsFor(edit, written);
      const head = imports.length > 0 ? await this.finder.lines(edit.path, 1, HEAD_LINES) : [];
      const more = importEdit(edit.path, head, imports);
      if (more && (await this.edit(more))) made.push(more);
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
    return `I changed ${[...new Set(this.kept.map(({ path }) => `\`${path}\``))].join(' and ')}.`;
  }

  private async report(tests: TestRun): Promise<Answer> {
    if (typeof tests === 'string')
      return { text: `${this.describeKept()} ${tests === 'passed' ? 'The tests pass.' : NO_TESTS}` };
    const message = `Tests that failed before still fail: ${clipped(tests.message)}`;
    await this.task.connection.warn('tests_failed', message);
    return { text: `${this.describeKept()} ${message}` };
  }
}
