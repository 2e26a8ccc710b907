// What is typed in each chat, and to whom. It outlasts a reload and a restart.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { filesOf, setFiles } from './unsent-files';

export interface Draft {
  text: string;
  /** Whom the user chose to talk to. */
  to?: string;
}

const EMPTY: Draft = { text: '' };
/** Where an earlier Muster kept its one draft. */
const SHARED_DRAFT = 'muster.draft';

/** By chat, or by team for a chat that has not begun. */
const useDrafts = create<Record<string, Draft>>()(persist(() => ({}), { name: 'muster.drafts' }));

export const draftOf = (key: string): Draft => useDrafts.getState()[key] ?? EMPTY;
export const useDraftOf = (key: string): Draft => useDrafts((drafts) => drafts[key] ?? EMPTY);

function dropText(key: string): void {
  useDrafts.setState(({ [key]: _gone, ...others }) => others, true);
}

/** Its files go with it. */
export function dropDraft(key: string): void {
  dropText(key);
  setFiles(key, []);
}

export function moveDraft(from: string, to: string): void {
  changeDraft(to, draftOf(from));
  setFiles(to, filesOf(from));
  dropDraft(from);
}

export function changeDraft(key: string, change: Partial<Draft>): void {
  const draft = { ...draftOf(key), ...change };
  if (draft.text === '' && draft.to === undefined) dropText(key);
  else useDrafts.setState({ [key]: draft });
}

export function adoptSharedDraft(key: string): void {
  const text = localStorage.getItem(SHARED_DRAFT);
  if (text) changeDraft(key, { text });
  localStorage.removeItem(SHARED_DRAFT);
}
