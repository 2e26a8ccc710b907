// A skill's file in the editor. It is saved only when asked, since agents run whatever the file holds.
import { useEffect, useState } from 'react';
import { z } from 'zod';
import { useStore } from 'zustand';
import { createStore } from 'zustand/vanilla';
import { parseJson } from '@domain/attempt';
import { toProblem } from '@domain/problem';
import type { SkillSource } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import { api } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';
import { teamPath } from '../../entities/team/store';

/** Unsaved edits, and the revision that they were made to. They outlast a reload or a restart. */
const Draft = z.object({ text: z.string(), revision: z.string() });
type Draft = z.infer<typeof Draft>;

export interface Source {
  file?: SkillSource;
  draft?: Draft;
  /** Rises when the text is replaced from outside the editor. */
  version: number;
  /** Why the file could not be read or saved. */
  problem?: Problem;
  edit: (text: string) => void;
  read: () => Promise<void>;
  /** Gives the problem, if the edits are not in the file afterwards. */
  save: () => Promise<Problem | undefined>;
  overwrite: () => Promise<void>;
  discard: () => Promise<void>;
}

function sourceStore(path: string) {
  const place = { team_path: teamPath(), path };
  const key = `muster.skill-draft.${path}`;
  return createStore<Source>((set, get) => {
    function setDraft(draft: Draft | undefined): void {
      set({ draft });
      if (draft) localStorage.setItem(key, JSON.stringify(draft));
      else localStorage.removeItem(key);
    }

    // One job both writes and reads, so that an old reading cannot arrive after a newer save.
    let mustSave = false;
    const sync = coalesce(async () => {
      const saving = mustSave && get().draft;
      mustSave = false;
      try {
        const file = await (saving
          ? api.call('skill.save', { ...place, ...saving })
          : api.call('skill.read', place));
        const { draft, version, file: before } = get();
        if (saving) {
          set({ file, problem: undefined });
          setDraft(draft && draft.text !== file.text ? { ...draft, revision: file.revision } : undefined);
        } else if (draft) set({ file });
        else set({ file, problem: undefined, version: version + Number(file.revision !== before?.revision) });
      } catch (error) {
        set({ problem: toProblem(error) });
      }
    });

    return {
      draft: Draft.safeParse(parseJson(localStorage.getItem(key) ?? '')).data,
      version: 0,
      read: sync,
      edit(text) {
        const { file, draft = file } = get();
        if (draft) setDraft(text === file?.text ? undefined : { text, revision: draft.revision });
      },
      async save() {
        if (!get().draft) return undefined;
        mustSave = true;
        await sync();
        return get().draft && get().problem;
      },
      async overwrite() {
        await sync();
        const { draft, file, save } = get();
        if (draft && file) setDraft({ ...draft, revision: file.revision });
        await save();
      },
      discard() {
        setDraft(undefined);
        set({ version: get().version + 1 });
        return sync();
      },
    };
  });
}

export function useSource(path: string): Source {
  const [store] = useState(() => sourceStore(path));
  useEffect(() => {
    const { read } = store.getState();
    void read();
    return api.subscribe(({ type }) => type === 'skills' && void read());
  }, [store]);
  return useStore(store);
}
