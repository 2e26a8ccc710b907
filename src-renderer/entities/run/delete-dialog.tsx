import type { ReactElement } from 'react';
import { describeDeletion } from '@domain/words/storage';
import type { RunChoice } from '@protocol/views/storage';
import { api } from '../../bridge/api';
import { Dialog } from '../../ui/overlays/dialog';
import { toast } from '../../ui/overlays/toasts';
import { dropDraft } from '../chat/drafts';

export interface DeleteDialogProps {
  title: string;
  /** What goes, as a sentence. */
  loss: string;
  which: RunChoice;
  onClose: () => void;
}

export function DeleteDialog({ title, loss, which, onClose }: DeleteDialogProps): ReactElement {
  async function run(): Promise<void> {
    toast({ text: describeDeletion(await api.call('run.delete', { which })) });
    if ('chat_id' in which) dropDraft(which.chat_id);
  }
  return (
    <Dialog
      title={title}
      description={`${loss} This cannot be undone. Files in the workspace stay, but their earlier versions go, and so does a fork’s copy.`}
      action={{ label: 'Delete', danger: true, run }}
      onClose={onClose}
    />
  );
}
