import { type IpcRendererEvent, contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, Notice } from '../../protocol/api';
import { CHANNEL } from './channels';

const flushes: (() => Promise<void>)[] = [];

ipcRenderer.on(CHANNEL.closing, async () => {
  await Promise.allSettled(flushes.map(async (flush) => flush()));
  ipcRenderer.send(CHANNEL.flushed);
});

ipcRenderer.on(CHANNEL.notice, () => ipcRenderer.send(CHANNEL.noticeTaken));

const bridge: DesktopBridge = {
  invoke: (name, input) =>
    ipcRenderer.invoke(CHANNEL.invoke, name, input).catch((error: Error) => ({
      ok: false,
      problem: { code: 'internal', message: error.message, retryable: false },
    })),
  subscribe(listener) {
    const forward = (_: IpcRendererEvent, notice: Notice): void => listener(notice);
    ipcRenderer.on(CHANNEL.notice, forward);
    return () => void ipcRenderer.off(CHANNEL.notice, forward);
  },
  pathOf: (file) => webUtils.getPathForFile(file),
  chooseFolder: () => ipcRenderer.invoke(CHANNEL.chooseFolder),
  setMenus: (entries) => ipcRenderer.send(CHANNEL.menus, entries),
  onMenu: (listener) => void ipcRenderer.on(CHANNEL.menuChosen, (_, id: string) => listener(id)),
  notify: (alert) => ipcRenderer.invoke(CHANNEL.notify, alert),
  takeBundle: () => ipcRenderer.invoke(CHANNEL.takeBundle),
  onBundle(listener) {
    const forward = (): void => listener();
    ipcRenderer.on(CHANNEL.bundleWaiting, forward);
    return () => void ipcRenderer.off(CHANNEL.bundleWaiting, forward);
  },
  onClosing: (flush) => void flushes.push(flush),
};

contextBridge.exposeInMainWorld('muster', bridge);
