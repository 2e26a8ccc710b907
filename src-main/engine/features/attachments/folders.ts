// The files that the user attaches lie in the data folder. Beside their folders, a small file for each chat lists those
// that its agents may read. A folder goes with the last chat that lists it.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { derivedId, newId } from '../../../bus/ids';
import { OWNER_ONLY } from '../../../disk/private-folder';
import { writeWholeSync } from '../../../disk/write-whole';
import { splitMessage } from '../../../domain/files/attached';

/** A folder that no chat lists belongs to a message that is on its way, or that was never sent. */
const UNSENT_MS = 60 * 60 * 1000;
const KEY = /^[\da-f]{12}$/;
const Listing = z.object({ chat_id: z.string(), folders: z.array(z.string().regex(KEY)) });

const keyOf = (chatId: string): string => derivedId('attachments', chatId).slice(0, 12);

export class AttachmentFolders {
  private readonly root: string;

  constructor(home: string) {
    this.root = join(home, 'attachments');
  }

  /** Its own comes first, and need not exist: a task that is under way can then read what is attached later. */
  of(chatId: string): string[] {
    const keys = new Set([keyOf(chatId), ...(this.read(keyOf(chatId))?.folders ?? [])]);
    return [...keys].map((key) => join(this.root, key));
  }

  /** Where a file for this chat goes. A chat that has not begun has no id, and takes its folder over at its first run. */
  open(chatId: string | undefined): string {
    const folder = join(this.root, chatId === undefined ? newId() : keyOf(chatId));
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY.folder });
    if (chatId !== undefined) this.share(chatId, [folder]);
    return folder;
  }

  /** Lets a chat read the files that a message of the user's names. */
  shareNamedIn(chatId: string, message: string): void {
    this.share(
      chatId,
      splitMessage(message).files.map(({ path }) => dirname(path)),
    );
  }

  shareWithFork(chatId: string, originId: string): void {
    if (this.read(keyOf(originId))) this.share(chatId, this.of(originId));
  }

  async sweep(hasRuns: (chatId: string) => boolean): Promise<void> {
    const names = await readdir(this.root).catch(() => []);
    const [kept, released] = [new Set<string>(), new Set<string>()];
    for (const key of names.flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? [])) {
      const listing = this.read(key);
      if (!listing) continue;
      const isLive = hasRuns(listing.chat_id);
      for (const folder of listing.folders) (isLive ? kept : released).add(folder);
      if (!isLive) await rm(this.listingOf(key), { force: true });
    }
    for (const key of names.filter((name) => KEY.test(name) && !kept.has(name))) {
      const folder = join(this.root, key);
      const changedAt = (await stat(folder).catch(() => undefined))?.mtimeMs ?? 0;
      if (released.has(key) || changedAt < Date.now() - UNSENT_MS)
        await rm(folder, { recursive: true, force: true });
    }
  }

  private share(chatId: string, folders: string[]): void {
    const keys = folders
      .filter((one) => dirname(one) === this.root && KEY.test(basename(one)))
      .map((one) => basename(one));
    const listed = this.read(keyOf(chatId))?.folders ?? [];
    if (keys.every((key) => listed.includes(key))) return;
    mkdirSync(this.root, { recursive: true, mode: OWNER_ONLY.folder });
    const listing = { chat_id: chatId, folders: [...new Set([...keys, ...listed])] };
    writeWholeSync(this.listingOf(keyOf(chatId)), JSON.stringify(listing), { mode: OWNER_ONLY.file });
  }

  private read(key: string): z.infer<typeof Listing> | undefined {
    // Each task asks, most chats have none, and an error is costly.
    if (!existsSync(this.listingOf(key))) return undefined;
    try {
      return Listing.parse(JSON.parse(readFileSync(this.listingOf(key), 'utf8')));
    } catch {
      return undefined;
    }
  }

  private listingOf(key: string): string {
    return join(this.root, `${key}.json`);
  }
}
