// How one skill call previews and makes its changes to a user's files.
import { stat } from 'node:fs/promises';
import { fail } from '../domain/problem';
import type { ApprovedFile, Preview } from '../protocol/events/approval';
import type { FileView, Knowledge } from '../protocol/events/seen';
import { noteChange } from './guards/code-changes';
import { guardOfWrite, refuseUnapproved } from './guards/command-files';
import { type Place, locate, noSuchFile } from './names';
import { type Change, type Plan, planChange } from './plan';
import { hashOf, readBytes } from './read';
import type { Reader } from './reader';
import { diffOf } from './text/diff';
import { MAX_CHANGED_MIB, type Proposal, type Writer, changeFile, scopeOfWrites } from './write';
import { planDocument } from './plan-document';

export class Editor {
  constructor(
    private readonly writer: Writer,
    private readonly reader: Reader,
    private readonly knowledge: Knowledge | undefined,
  ) {}

  async propose(given: string, change: Change): Promise<Proposal> {
    const { bounds } = this.writer;
    const place = await locate(bounds, given, 'write');
    const { path } = place;
    const current = await readBytes(bounds, place.real, MAX_CHANGED_MIB);
    const { before, after, encoding, isBlind } = await this.plan(place, current, change);
    const made = 'text' in change && change.document;
    const notes = [
      made &&
        `This text becomes ${made.kind}${current?.length ? ', in the place of the one that the agent made before' : ''}.`,
      isBlind && 'This replaces a secret file, whose text is not shown.',
      !isBlind && before === after && 'The file has this text already, so nothing changes.',
      encoding !== 'UTF-8' && `The file stays in ${encoding}.`,
    ].filter(Boolean);
    const preview: Preview = {
      title: `${'text' in change ? 'Write' : 'Edit'} ${path}`,
      format: 'diff',
      body: diffOf(path, isBlind ? '' : before, after),
      scope: scopeOfWrites(bounds),
      ...(notes.length > 0 && { note: notes.join(' ') }),
    };
    const guard = (await guardOfWrite(bounds.root, place)) ?? (isBlind ? 'replaces_secret' : undefined);
    const version = current && !isBlind ? hashOf(current) : undefined;
    return { preview, files: [{ path, given, guard, version, is_new: !current }] };
  }

  /** `approved` are the files of the call's preview. Gives what the agent has of the file now. */
  async apply(given: string, change: Change, approved: ApprovedFile[]): Promise<FileView> {
    const { bounds } = this.writer;
    const place = await locate(bounds, given, 'write');
    const { path } = place;
    const approval = approved.find((file) => file.path === path);
    const outdated = (): never =>
      fail(
        'conflict',
        `${path} was not written, because it changed just after the approval. Make the call again.`,
      );
    await refuseUnapproved(bounds.root, place, approved);
    // A link may have been put in the place of the file that was shown.
    if (!approval && approved.some((file) => file.given === given)) outdated();

    let view = { kind: 'touched', path } as FileView;
    // Before the write, so that no command can run the new text under an old approval.
    await noteChange(bounds, [path]);
    await changeFile(this.writer, place.real, async (current) => {
      if ((await locate(bounds, given, 'write')).real !== place.real) outdated();
      const plan = await this.plan(place, current, change);
      if (plan.isBlind && !approval?.guard) outdated();
      const isAsShown = approval?.is_new
        ? !current
        : [undefined, current && hashOf(current)].includes(approval?.version);
      // An edit is the same change wherever its text matches once, so others' edits do not outdate it.
      if ('text' in change && !isAsShown && !current?.equals(plan.bytes)) outdated();
      view = plan.view;
      return plan.bytes;
    });
    if (this.reader.versions.has(path) && 'version' in view) this.reader.versions.set(path, view.version);
    return view;
  }

  private async plan(place: Place, current: Buffer | undefined, change: Change): Promise<Plan> {
    const { path, real } = place;
    if (!current && !('text' in change)) await noSuchFile(this.writer.bounds, place);
    const stats = current && (await stat(real));
    if (stats && (stats.mode & 0o222) === 0)
      fail('not_permitted', `${path} is marked read-only, and stays as it is.`);
    if (current?.length) await this.reader.localOnly?.require(place);
    const isWithheld =
      Boolean(current?.length) && (await this.reader.withholding.withholds(place, { stats, bytes: current }));
    const versionRead = this.reader.versions.get(path);
    const basis = { knowledge: this.knowledge, versionRead, isWithheld };
    return 'text' in change && change.document
      ? planDocument(path, current, change.text, change.document, basis)
      : planChange(path, current, change, basis);
  }
}
