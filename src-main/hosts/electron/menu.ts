import { type ContextMenuParams, Menu, type MenuItemConstructorOptions, app, shell } from 'electron';

const separator: MenuItemConstructorOptions = { type: 'separator' };

export function applicationMenu(home: string): Menu {
  const isMac = process.platform === 'darwin';
  return Menu.buildFromTemplate([
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        { label: 'Show Data Folder', click: () => void shell.openPath(home) },
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        separator,
        { role: 'togglefullscreen' },
        { role: 'toggleDevTools', visible: !app.isPackaged },
      ],
    },
    isMac ? { role: 'windowMenu' } : { role: 'help', submenu: [{ role: 'about' }] },
  ]);
}

/** The menu for a right click on text, which Electron does not bring. */
export function textMenu({ isEditable, selectionText, editFlags }: ContextMenuParams): Menu | undefined {
  const copy: MenuItemConstructorOptions = { role: 'copy', enabled: editFlags.canCopy };
  if (!isEditable) return selectionText ? Menu.buildFromTemplate([copy]) : undefined;
  return Menu.buildFromTemplate([
    { role: 'cut', enabled: editFlags.canCut },
    copy,
    { role: 'paste', enabled: editFlags.canPaste },
    separator,
    { role: 'selectAll' },
  ]);
}
