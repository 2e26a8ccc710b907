// The files that go with each chat's next message. Like its draft, they outlast a reload and a restart.
import { createStore, del, entries, set } from 'idb-keyval';
import { create } from 'zustand';
import { MAX } from '@protocol/limits';
import { toast } from '../../ui/overlays/toasts';

export interface UnsentFile extends Pick<File, 'name' | 'type' | 'size' | 'lastModified'> {
  /** Absent in a browser, and for a file from the clipboard. The engine reads any other from here when it is sent. */
  path?: string;
  /** Those of a large file are not kept over a reload. */
  bytes?: File;
}

const NONE: UnsentFile[] = [];
const kept = createStore('muster.unsent-files', 'chats');

/** By the keys of drafts. */
const useUnsent = create<Record<string, UnsentFile[] | undefined>>(() => ({}));

// What was changed before this is read stands. A browser that has no storage has nothing to give.
void entries<string, UnsentFile[]>(kept).then(
  (stored) => useUnsent.setState((now) => ({ ...Object.fromEntries(stored), ...now })),
  () => {},
);

export const filesOf = (key: string): UnsentFile[] => useUnsent.getState()[key] ?? NONE;
export const useFilesOf = (key: string): UnsentFile[] => useUnsent((all) => all[key] ?? NONE);

export function setFiles(key: string, files: UnsentFile[]): void {
  useUnsent.setState({ [key]: files });
  const light = files.map((file) => (file.size > MAX.uploadBytes ? { ...file, bytes: undefined } : file));
  if (files.length === 0) void del(key, kept).catch(() => {});
  else set(key, light, kept).catch(() => toast({ text: 'These files will not outlast a reload.' }));
}

/** From whichever chat has them. */
export function removeFiles(gone: UnsentFile[]): void {
  for (const [key, files = []] of Object.entries(useUnsent.getState())) {
    const left = files.filter((file) => !gone.includes(file));
    if (left.length < files.length) setFiles(key, left);
  }
}
