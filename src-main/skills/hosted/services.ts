import { z } from 'zod';
import { contentTypeOf, isSuccess, problemOf } from '../../domain/messages';
import { ProblemError, fail } from '../../domain/problem';
import { type Body, PERFORMATIVES } from '../../protocol/hiacp';
import type { Outgoing, Shell, Teamwork } from '../api';
import { checked } from '../catalog/definition';
import type { CallFiles } from './call-files';
import type { Serve } from './host-process';
import type { Picture } from '../../protocol/team/model';
import type { SkillCall } from '../runner';

type Service = (args: unknown[], name: string) => Promise<unknown>;
type Services = Record<string, Service>;

/** Arguments come from users' code, so they are checked. JSON has made null of those that were left out. */
function service<Shape extends z.ZodRawShape>(
  shape: Shape,
  run: (args: z.output<z.ZodObject<Shape>>) => Promise<unknown>,
): Service {
  let schema: z.ZodObject<Shape> | undefined;
  return (args, name) => {
    const named = Object.fromEntries(Object.keys(shape).map((key, at) => [key, args[at] ?? undefined]));
    return run(checked((schema ??= z.object(shape)), named, `${name} was called wrongly`, 'bad_input'));
  };
}

export function serve(services: Services): Serve {
  return async (name, args) => {
    const chosen = Object.hasOwn(services, name) ? services[name] : undefined;
    return chosen ? chosen(args, name) : fail('not_permitted', `${name} cannot be used in a preview.`);
  };
}

const text = z.string();
const texts = z.array(text);
const payload = z.unknown().optional();
const count = z.int().positive().optional();
/** A timer cannot wait for longer than about 24 days. */
const seconds = z.number().positive().max(2_000_000).optional();
const message = z.object({
  receiver_id: text.min(1),
  performative: z.enum(PERFORMATIVES),
  content: z.record(text, z.unknown()),
  content_type: text.optional(),
});

const reading = { path: text, options: z.object({ maxMib: z.number().positive().optional() }).optional() };
const writing = { path: text, text };
const editing = { path: text, oldText: text, newText: text };
const moving = { path: text, to: text };
const undoing = { change: z.int().positive(), path: text.optional() };
const searching = z.object({
  path: text.default('.'),
  most: z.int().min(1).max(1000).default(50),
  ignored: z.boolean().optional(),
});
const offset = z.int().nonnegative();
const part = z.union([z.enum(['part', 'converted']), z.object({ from: offset, to: offset, length: offset })]);

/** What changes nothing, and so is all that a preview gets. */
export function readingServices(files: CallFiles, sandbox: Shell['sandbox']): Services {
  return {
    resolve: service({ path: text, access: z.enum(['read', 'write']) }, (a) =>
      files.resolve(a.path, a.access),
    ),
    file: service({ path: text }, (a) => files.describe(a.path)),
    list: service({ path: text.default('.'), pattern: text.optional() }, (a) =>
      files.reader.list(a.path, a.pattern),
    ),
    search: service({ pattern: text.max(10_000), options: searching.prefault({}) }, (a) =>
      files.search({ pattern: a.pattern, ...a.options }),
    ),
    read: service(reading, (a) => files.read(a.path, a.options?.maxMib)),
    readBytes: service(reading, async (a) => {
      const { bytes, ...file } = await files.reader.bytes(a.path, a.options?.maxMib);
      return { ...file, base64: bytes.toString('base64') };
    }),
    shown: service({ path: text, part }, async (a) => files.shown(a.path, a.part)),
    previewWrite: service(writing, ({ path, ...change }) => files.preview(path, change)),
    previewEdit: service(editing, ({ path, ...change }) => files.preview(path, change)),
    changes: async () => (await files.past()).list(),
    diff: service({ change: count }, async (a) => (await files.past()).diff(a.change)),
    previewUndo: service(undoing, (a) => files.previewUndo(a.change, a.path)),
    previewMove: service(moving, (a) => files.previewMove(a.path, a.to)),
    previewDelete: service({ path: text }, (a) => files.previewMove(a.path)),
    sandbox,
  };
}

/** It writes the index, so a preview has none of it. */
export function searchingServices(find: (question: string, most: number) => Promise<unknown>): Services {
  const options = z.object({ most: z.int().min(1).max(50).default(5) }).prefault({});
  return {
    passages: service({ question: text.min(1).max(1000), options }, (a) => find(a.question, a.options.most)),
  };
}

export function writingServices(files: CallFiles, run: Shell['run']): Services {
  const options = z
    .object({ timeoutSeconds: seconds, network: z.boolean().optional(), background: z.boolean().optional() })
    .optional();
  return {
    command: service({ command: text.max(100_000), options }, (a) => run(a.command, a.options)),
    write: service(writing, ({ path, ...change }) => files.change(path, change)),
    edit: service(editing, ({ path, ...change }) => files.change(path, change)),
    move: service(moving, (a) => files.move(a.path, a.to)),
    delete: service({ path: text }, (a) => files.move(a.path)),
    undo: service(undoing, (a) => files.undo(a.change, a.path)),
    attach: service({ path: text }, (a) => files.attach(a.path)),
  };
}

const MAX_PICTURE_CHARS = 5_000_000;
const MOST_WARNINGS = 20;

/** What a call tells beside its result. The pictures that it shows are added to `pictures`. */
export function tellingServices(call: SkillCall, pictures: Picture[]): Services {
  const picture = z.object({
    media_type: z.enum(['image/png', 'image/jpeg', 'image/webp']),
    data: z.base64(),
  });
  const seesPictures = async (): Promise<boolean> => (await call.seesPictures?.()) ?? false;
  let warnings = 0;
  return {
    warn: service({ text }, async (a) => (++warnings > MOST_WARNINGS ? undefined : call.warn?.(a.text))),
    seesPictures,
    showPicture: service({ picture }, async (a) => {
      if (!(await seesPictures())) fail('not_permitted', 'No model with vision gets this result.');
      if ([...pictures, a.picture].reduce((sum, { data }) => sum + data.length, 0) > MAX_PICTURE_CHARS)
        fail('too_large', "A call's pictures may have 5 MB together, in base64.");
      pictures.push(a.picture);
    }),
  };
}

export function teamServices(team: Teamwork, onHandoff: () => void): Services {
  async function resultOf(request: Outgoing, timeout?: number): Promise<unknown> {
    const reply = await team.sendAndWait(request, timeout);
    if (!reply) fail('timeout', `${request.receiver_id} did not answer in time.`, { retryable: true });
    const body: Body = {
      performative: z.enum(PERFORMATIVES).parse(reply.performative),
      content: reply.content,
    };
    if (!isSuccess(body)) throw new ProblemError(problemOf(body));
    return body.content.result;
  }
  const search = z.object({ limit: count, threshold: z.number().min(0).max(1).optional() }).optional();
  const vote = z.object({
    question: text,
    options: texts,
    voters: texts.optional(),
    quorum: count,
    deadline_seconds: seconds,
    on_tie: z.enum(['no_decision', 'first_option']).optional(),
    on_silence: z.enum(['abstain', 'first_option']).optional(),
  });
  const tasks = z.array(z.object({ goal: text, context: text.optional() }));
  return {
    discover: service({ capability: text, options: search }, (a) => team.discover(a.capability, a.options)),
    send: service({ message }, (a) => team.send(a.message)),
    sendAndWait: service({ message, timeout: seconds }, (a) => team.sendAndWait(a.message, a.timeout)),
    check: service({ request: text }, (a) => team.check(a.request)),
    handoff: service({ agent: text, payload }, (a) => team.handoff(a.agent, a.payload).then(onHandoff)),
    broadcast: service({ topic: text, payload }, (a) => team.broadcast(a.topic, a.payload ?? null)),
    helpers: service({ tasks }, (a) => team.helpers(a.tasks)),
    vote: service({ vote }, (a) => team.vote(a.vote)),
    readNotes: () => team.readNotes(),
    writeNote: service({ key: text, text }, (a) => team.writeNote(a.key, a.text)),
    askUser: service({ question: text, options: texts.optional() }, (a) =>
      team.askUser(a.question, a.options),
    ),
    model: service({ prompt: text }, (a) => team.model(a.prompt)),
    run: service({ agent: text, payload, timeout: seconds }, ({ agent, payload: task = '', timeout }) => {
      const content = { task_name: 'task', parameters: { task } };
      const content_type = contentTypeOf(task);
      return resultOf({ receiver_id: agent, performative: 'DELEGATE_TASK', content, content_type }, timeout);
    }),
    runSkill: service(
      { agent: text, skill: text, parameters: z.record(text, z.unknown()).default({}), timeout: seconds },
      ({ agent, skill, parameters, timeout }) =>
        resultOf({ receiver_id: agent, performative: 'REQUEST', content: { skill, parameters } }, timeout),
    ),
  } satisfies Record<keyof Teamwork | 'run' | 'runSkill', Service>;
}
