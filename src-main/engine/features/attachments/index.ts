// Attached files lie in the data folder, and agents are told their full path. A command could see them in the workspace
// only through a mount point, which would be a folder in the user's project.
import { hasForeignPrompt } from '../../../domain/features/triggers/kinds';
import type { Core } from '../../core';
import { type Feature, type Prefixed, withParts } from '../../feature';
import type { Copies } from '../changes';
import { AttachmentFolders } from './folders';
import { attachmentCommands } from './results';
import { uploadCommands } from './uploads';

interface Parts extends Pick<Core, 'home' | 'store' | 'teams' | 'runs' | 'agentSetup' | 'starter'> {
  copies: Copies;
}

/** The files that the user attaches to a message, and those that a run hands back. */
export function attachments(parts: Parts) {
  const folders = new AttachmentFolders(parts.home);
  const feature: Feature<Prefixed<'attachment'> | 'chat.attach'> = {
    commands: {
      ...withParts({ ...parts, folders }, attachmentCommands),
      ...withParts({ ...parts, folders }, uploadCommands),
    },
    skillSetup: (_, { chat_id }) => ({
      attachments: chat_id === undefined ? undefined : folders.of(chat_id),
    }),
    atStart: (start) =>
      void (start.visit || hasForeignPrompt(start) || folders.shareNamedIn(start.chat_id, start.prompt)),
    runsDeleted: () => folders.sweep((chat_id) => parts.store.journal.lastTurn(chat_id) !== undefined),
  };
  return { ...feature, folders };
}
