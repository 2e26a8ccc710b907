// The least that an Electron app with a canvas can be. Its window has the size and the sandbox of Muster's.
import { join } from 'node:path';
import { BrowserWindow, Menu, app } from 'electron';

const folder = process.env.BARE_WINDOW;
app.setPath('userData', join(folder, 'profile'));
Menu.setApplicationMenu(null);
void app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1280, height: 800, useContentSize: true });
  return window.loadFile(join(folder, 'page', 'index.html'));
});
