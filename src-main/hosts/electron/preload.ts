import { type IpcRendererEvent, contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge } from '../../protocol/api';
import { CHANNEL } from './channels';

const flushes: (() => Promise<void>)[] = [];

ipcRenderer.on(CHANNEL.closing, async () => {
  await Promise.allSettled(flushes.map(async (flush) => flush()));
  ipcRenderer.send(CHANNEL.flushed);
});

ipcRenderer.on(CHANNEL.notice, () => ipcRenderer.send(CHANNEL.noticeTaken));

function listen<Message>(channel: string, listener: (message: Message) => void): () => void {
  const forward = (_: IpcRendererEvent, message: Message): void => listener(message);
  ipcRenderer.on(channel, forward);
  return () => void ipcRenderer.off(channel, forward);
}

const bridge: DesktopBridge = {
  invoke: (name, input) =>
    ipcRenderer.invoke(CHANNEL.invoke, name, input).catch((error: Error) => ({
      ok: false,
      problem: { code: 'internal', message: error.message, retryable: false },
    })),
  subscribe: (listener) => listen(CHANNEL.notice, listener),
  pathOf: (file) => webUtils.getPathForFile(file),
  chooseFolder: () => ipcRenderer.invoke(CHANNEL.chooseFolder),
  setMenus: (entries) => ipcRenderer.send(CHANNEL.menus, entries),
  onMenu: (listener) => void listen(CHANNEL.menuChosen, listener),
  notify: (alert) => ipcRenderer.invoke(CHANNEL.notify, alert),
  takeBundle: () => ipcRenderer.invoke(CHANNEL.takeBundle),
  onBundle: (listener) => listen(CHANNEL.bundleWaiting, listener),
  takePlace: () => ipcRenderer.invoke(CHANNEL.takePlace),
  onPlace: (listener) => void listen(CHANNEL.placeWaiting, listener),
  onClosing: (flush) => void flushes.push(flush),
};

contextBridge.exposeInMainWorld('muster', bridge);
