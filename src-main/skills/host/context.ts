import type { Context } from '../api';
import type { CallMessage } from '../hosted/host-messages';
import { ask, log } from './channel';

/** `isOver` keeps work that a call left behind from acting in the name of this host's next call. */
export function createContext(call: CallMessage, signal: AbortSignal, isOver: () => boolean): Context {
  const remote =
    (method: string, ...bound: unknown[]) =>
    <T>(...args: unknown[]): Promise<T> =>
      isOver()
        ? Promise.reject(new Error(`${method} can be used only during a call.`))
        : ask<T>(method, [...bound, ...args]);
  return {
    agentId: call.agent_id,
    task: call.task,
    settings: call.settings,
    signal,
    log,
    workspace: {
      root: call.workspace,
      resolve: remote('resolve'),
      file: remote('file'),
      list: remote('list'),
      search: remote('search'),
      passages: remote('passages'),
      read: remote('read'),
      async readBytes(path, options) {
        const { base64, ...file } = await remote('readBytes')<{
          path: string;
          version: string;
          base64: string;
        }>(path, options);
        return { ...file, bytes: Buffer.from(base64, 'base64') };
      },
      shown: remote('shown'),
      write: remote('write'),
      edit: remote('edit'),
      previewWrite: remote('previewWrite'),
      previewEdit: remote('previewEdit'),
      move: remote('move'),
      delete: remote('delete'),
      previewMove: remote('previewMove'),
      previewDelete: remote('previewDelete'),
      changes: remote('changes'),
      diff: remote('diff'),
      undo: remote('undo'),
      previewUndo: remote('previewUndo'),
    },
    shell: { sandbox: remote('sandbox'), run: remote('command') },
    attach: remote('attach'),
    warn: remote('warn'),
    seesPictures: remote('seesPictures'),
    showPicture: remote('showPicture'),
    agent: (name) => ({ run: remote('run', name), runSkill: remote('runSkill', name) }),
    discover: remote('discover'),
    send: remote('send'),
    sendAndWait: remote('sendAndWait'),
    check: remote('check'),
    handoff: remote('handoff'),
    broadcast: remote('broadcast'),
    helpers: remote('helpers'),
    vote: remote('vote'),
    readNotes: remote('readNotes'),
    writeNote: remote('writeNote'),
    askUser: remote('askUser'),
    model: remote('model'),
  };
}
