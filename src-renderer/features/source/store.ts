// What is typed in the YAML view. It reaches the file, and so the canvas, as soon as it reads as a team.
import { applyPatch, structuredPatch } from 'diff';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';
import { api, desktop, onReconnect } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';
import { refreshTeam, switchTo } from '../../entities/navigation/open-team';
import { saveCopy, showTeam, syncTeam, teamPath, useTeam } from '../../entities/team/store';

const APPLY_MS = 400;

export interface FileText {
  text: string;
  revision: string;
}

interface Draft {
  text: string;
  /** The file that it was made from. */
  base: FileText;
  /** Why the file has not taken it. */
  problem?: Problem;
}

/** By team file. Text that is no team yet outlasts a restart. */
export const useDrafts = create<Record<string, Draft | undefined>>()(
  persist(() => ({}), { name: 'muster.yaml-drafts', version: 1 }),
);

export const shownPath = ({ file, unopened } = useTeam.getState()): string =>
  file?.path ?? unopened?.path ?? '';

const draftOf = (path: string): Draft | undefined => useDrafts.getState()[path];

function changeDraft(path: string, changes: Partial<Draft>): void {
  const draft = draftOf(path);
  if (draft) useDrafts.setState({ [path]: { ...draft, ...changes } });
}

export function dropDraft(path: string): void {
  useDrafts.setState(({ [path]: _gone, ...others }) => others, true);
}

/** Carries the draft over to the file as it is now, unless both changed the same lines. */
async function rebase(path: string): Promise<void> {
  const now = await api.call('source.read', { path });
  if (now.revision === draftOf(path)?.base.revision) return;
  const draft = draftOf(path);
  if (!draft) return;
  const patch = structuredPatch('', '', draft.base.text, draft.text, '', '', { context: 2, timeout: 1000 });
  const text = patch && applyPatch(now.text, patch);
  if (typeof text === 'string') changeDraft(path, { text, base: now });
}

async function save(path: string, overFile: boolean): Promise<void> {
  if (!draftOf(path)) return;
  try {
    await syncTeam();
    if (!overFile) await rebase(path);
    const draft = draftOf(path);
    if (!draft) return;
    const { text, base } = draft;
    const { revision } = await api.call('source.save', {
      path,
      text,
      revision: overFile ? undefined : base.revision,
    });
    changeDraft(path, { base: { text, revision }, problem: undefined });
    await refreshTeam();
    if (draftOf(path)?.text === text) dropDraft(path);
  } catch (error) {
    changeDraft(path, { problem: toProblem(error) });
  }
}

let timer: ReturnType<typeof setTimeout> | undefined;

export const applyDraft = coalesce(async () => {
  clearTimeout(timer);
  await save(shownPath(), false);
});

/** The file's text stays among its earlier versions. */
export const applyOverFile = (): Promise<void> => save(shownPath(), true);

export function typeSource(path: string, text: string, { text: before, revision }: FileText): void {
  useDrafts.setState({ [path]: { base: { text: before, revision }, ...draftOf(path), text } });
  clearTimeout(timer);
  timer = setTimeout(applyDraft, APPLY_MS);
}

/** Without an id, the last version that opens. */
export async function restoreVersion(id?: string): Promise<void> {
  await syncTeam();
  await api.call('version.restore', { path: shownPath(), id });
  await refreshTeam();
}

/** Takes up outside edits as they are saved, for as long as the page lives. */
export function followFile(): void {
  const watch = (): void => {
    // Without the notices, the window still looks at the file whenever it gets the focus.
    if (shownPath()) api.call('source.watch', { path: shownPath() }).catch(() => undefined);
  };
  useTeam.subscribe((now, before) => shownPath(now) !== shownPath(before) && watch());
  onReconnect(watch);
  api.subscribe((notice) => {
    if (notice.type !== 'team' || notice.path !== shownPath()) return;
    const { file, problem } = useTeam.getState();
    if (problem || !file || notice.revision !== file.revision) void refreshTeam();
  });
  desktop?.onClosing(applyDraft);
}

export async function continueInCopy(): Promise<void> {
  const copy = await saveCopy();
  await switchTo(async () => copy);
}

export async function discardEdits(): Promise<void> {
  showTeam(await api.call('team.open', { path: teamPath() }));
}

/** Saves the window's version over the file's, which stays among the earlier versions. */
export async function keepEdits(): Promise<void> {
  const file = await api.call('team.open', { path: teamPath() });
  if (file.path === teamPath()) useTeam.setState({ file, problem: null });
  await syncTeam();
}
