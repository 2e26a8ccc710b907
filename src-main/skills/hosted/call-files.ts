// The workspace as one hosted call has it: what the skill API's methods do, and what the call has seen and shown.
import { dirname, join } from 'node:path';
import { asText } from '../../domain/messages';
import { fail } from '../../domain/problem';
import type { ApprovedFile, Preview } from '../../protocol/events/approval';
import type { FileView } from '../../protocol/events/seen';
import type { FileRef } from '../../protocol/hiacp';
import { MAX } from '../../protocol/limits';
import type { SkillInfo } from '../../protocol/team/skill';
import type { Access } from '../../workspace/bounds';
import type { Editor } from '../../workspace/editor';
import { noteChange } from '../../workspace/guards/code-changes';
import { refuseUnapproved } from '../../workspace/guards/command-files';
import type { LocalOnly } from '../../workspace/guards/local-only';
import { Withholding, isWithheld } from '../../workspace/guards/withheld';
import type { Mover } from '../../workspace/mover';
import { locate } from '../../workspace/names';
import { openWorkspace } from '../../workspace/open';
import type { Change } from '../../workspace/plan';
import { Reader, type TextFile, refuseWithheld } from '../../workspace/reader';
import type { Query } from '../../workspace/search/lines';
import type { Proposal, Writer } from '../../workspace/write';
import type { Found, Shown } from '../api';
import { guardedAmong } from '../named-files';
import type { SkillCall } from '../runner';
import type { PastChanges } from './past-changes';

/** Of a user's skill, this many of its last reads are looked for in its result. */
const READS_KEPT = 20;

export class CallFiles {
  /** What the preview has touched. */
  readonly proposed: ApprovedFile[] = [];
  /** The paths that the call has changed or attached. */
  readonly attached = new Set<string>();
  /** The secret files that the user has allowed for this call. */
  readonly secrets: string[];
  readonly reader: Reader;
  private readonly views: FileView[] = [];
  private readonly approved: ApprovedFile[];
  private lastRead: TextFile[] = [];
  private opened?: string;
  private editor?: Promise<Editor>;

  constructor(
    private readonly writer: Writer,
    private readonly skill: SkillInfo,
    private readonly call: SkillCall,
    private readonly stage: 'preview' | 'execute',
    localOnly?: LocalOnly,
  ) {
    this.approved = call.approved?.files ?? [];
    this.secrets = this.approved.filter(({ guard }) => guard === 'secret').map(({ path }) => path);
    this.reader = new Reader(writer.bounds, this.secrets, localOnly);
  }

  /** A file whose text the call may have by now. */
  get firstRead(): string | undefined {
    return this.opened ?? this.reader.versions.keys().next().value;
  }

  /** For a skill that opens files by itself. What its preview resolves is named in the approval. */
  async resolve(given: string, access: Access): Promise<string> {
    const { bounds } = this.writer;
    const place = await locate(bounds, given, access);
    if (this.skill.source === 'builtin' && access === 'read') return place.real;
    await this.reader.localOnly?.require(place);
    this.opened ??= place.path;
    if (this.stage === 'preview') {
      this.proposed.push(...(await guardedAmong(bounds, [place], access === 'write')));
      return place.real;
    }
    if (await isWithheld(this.reader.withholding, place)) refuseWithheld(place.path);
    if (access === 'write') {
      await refuseUnapproved(bounds.root, place, this.approved);
      await noteChange(bounds, [place.path]);
    }
    return place.real;
  }

  async describe(given: string): Promise<FileRef> {
    const { bounds } = this.writer;
    return openWorkspace(bounds).file((await locate(bounds, given, 'read')).real);
  }

  async attach(given: string): Promise<FileRef> {
    const file = await this.describe(given);
    this.attached.add(file.path);
    return file;
  }

  async read(given: string, maxMib?: number): Promise<TextFile> {
    const file = await this.reader.text(given, maxMib);
    if (this.skill.source !== 'builtin' && file.text.length <= MAX.resultChars)
      this.lastRead = [...this.lastRead, file].slice(-READS_KEPT);
    return file;
  }

  async search(query: Query): Promise<Found> {
    const { LineSearch } = await import('../../workspace/search/lines');
    return new LineSearch(this.writer.bounds, this.reader, this.call.signal).find(query);
  }

  shown(path: string, part: Shown): void {
    const version = this.reader.versions.get(path) ?? fail('bad_input', `${path} was not read in this call.`);
    this.views.push(
      typeof part === 'string' ? { kind: part, path, version } : { kind: 'text', path, version, ...part },
    );
  }

  async preview(given: string, change: Change): Promise<Preview> {
    return this.noted(await (await this.edits()).propose(given, await this.converted(given, change)));
  }

  async change(given: string, change: Change): Promise<FileRef> {
    this.requireEffect();
    const view = await (await this.edits()).apply(given, await this.converted(given, change), this.approved);
    // The model knows what an edit did only if it gave the texts itself.
    const isUnseen = view.kind === 'edited' && this.skill.source !== 'builtin';
    this.views.push(isUnseen ? { kind: 'part', path: view.path, version: view.version } : view);
    return this.attach(view.path);
  }

  /** Without a `to`, this and `move` delete. */
  async previewMove(given: string, to?: string): Promise<Preview> {
    return this.noted(await (await this.mover()).propose(given, to));
  }

  async move(given: string, to?: string): Promise<string> {
    this.requireEffect();
    const { path, gone, made } = await (await this.mover()).apply(given, to, this.approved);
    this.changedByCommand([...gone, ...made]);
    return path;
  }

  async past(): Promise<PastChanges> {
    const record = this.call.changes ?? fail('not_permitted', 'Only a call in a chat has changes to go by.');
    const { PastChanges } = await import('./past-changes');
    this.opened ??= 'a diff';
    return new PastChanges(this.writer.bounds, this.reader, record);
  }

  async previewUndo(change: number, path?: string): Promise<Preview> {
    return this.noted(await (await this.past()).propose(change, path));
  }

  async undo(change: number, path?: string): Promise<string[]> {
    this.requireEffect();
    const paths = await (await this.past()).undo(change, path, this.approved);
    this.changedByCommand(paths);
    return paths;
  }

  changedByCommand(paths: string[]): void {
    for (const path of paths) {
      this.attached.add(path);
      this.views.push({ kind: 'touched', path });
    }
  }

  /** Attachments may go to whoever asked, so a secret file is among them only if the agent made all of its text. */
  async attachments(): Promise<FileRef[]> {
    const { bounds } = this.writer;
    const withholding = new Withholding(bounds);
    const files = [...this.attached].map(async (given) => {
      const place = await locate(bounds, given, 'read');
      const isOwn = this.views.some(({ kind, path }) => kind === 'created' && path === place.path);
      return isOwn || !(await isWithheld(withholding, place)) ? this.describe(given) : [];
    });
    // A file may have grown or gone since it was attached.
    return (await Promise.all(files.map((file) => file.catch(() => [])))).flat();
  }

  /** A text that was read counts as shown if the result holds all of it. */
  viewsWith(result: unknown): FileView[] {
    const said = asText(result);
    const whole = this.lastRead
      .filter(({ path, version }) => this.reader.versions.get(path) === version)
      .filter(({ text }) => said.includes(text) || said.includes(JSON.stringify(text)))
      .map(({ path, version, text: { length } }): FileView => ({
        kind: 'text',
        path,
        version,
        from: 0,
        to: length,
        length,
      }));
    return [...this.views, ...whole];
  }

  /** A picture is looked for beside the document, as in Markdown, and then from the workspace's root. */
  private async converted(given: string, change: Change): Promise<Change> {
    if (!('text' in change)) return change;
    const { documentFrom } = await import('../../documents/write');
    const load = async (path: string): Promise<Buffer> =>
      (await this.reader.bytes(join(dirname(given), path)).catch(() => this.reader.bytes(path))).bytes;
    return { ...change, document: await documentFrom(given, change.text, load) };
  }

  private noted({ preview, files }: Proposal): Preview {
    this.proposed.push(...files);
    return preview;
  }

  private requireEffect(): void {
    const { name, effect } = this.skill;
    if (effect === 'read')
      fail('not_permitted', `${name} has the effect "read", so it cannot write. Give it another.`);
  }

  private async mover(): Promise<Mover> {
    const { Mover } = await import('../../workspace/mover');
    return new Mover(this.writer, this.reader, this.call.knowledge);
  }

  /** Most calls only read, and need not load the code that writes. */
  private edits(): Promise<Editor> {
    return (this.editor ??= import('../../workspace/editor').then(
      ({ Editor }) => new Editor(this.writer, this.reader, this.call.knowledge),
    ));
  }
}
