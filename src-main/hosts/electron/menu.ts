import { type ContextMenuParams, Menu, type MenuItemConstructorOptions, app, shell } from 'electron';
import { MENUS, type MenuEntry, type MenuName } from '../../protocol/shell';

type Item = MenuItemConstructorOptions;

const separator: Item = { type: 'separator' };
const CLIPBOARD_ROLES = new Set<unknown>(['cut', 'copy', 'paste']);

function itemOf({ id, label, keys, role, disabled, checked }: MenuEntry, choose: (id: string) => void): Item {
  // These reach the page as clipboard events, in a text and on the canvas alike.
  if (CLIPBOARD_ROLES.has(role)) return { id, role };
  return {
    id,
    label: label.replaceAll('&', '&&'),
    type: checked === undefined ? 'normal' : 'checkbox',
    checked,
    enabled: !disabled,
    // The page handles the keys. macOS fires the item for one that the page lets pass, so a plain key is not shown.
    accelerator: /^(Mod\+|F\d)/.test(keys ?? '') ? keys?.replace('Mod', 'CmdOrCtrl') : undefined,
    registerAccelerator: false,
    click: () => choose(id),
  };
}

/** The page's commands, and after them the host's own items. Until the page has loaded, there are only those. */
export function applicationMenu(
  home: string,
  entries: MenuEntry[] = [],
  choose: (id: string) => void = () => undefined,
): Menu {
  const isMac = process.platform === 'darwin';
  const own: Record<MenuName, Item[]> = {
    File: [
      { label: 'Show the data folder', click: () => void shell.openPath(home) },
      separator,
      { role: isMac ? 'close' : 'quit' },
    ],
    // On macOS, a text has no clipboard without these, and there is no canvas to offer them until a team is open.
    Edit: entries.some(({ role }) => role === 'paste')
      ? []
      : [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }],
    View: [
      { role: 'resetZoom' },
      { role: 'zoomIn' },
      { role: 'zoomOut' },
      separator,
      { role: 'togglefullscreen' },
      { role: 'toggleDevTools', visible: !app.isPackaged },
    ],
    Run: [],
    Help: isMac ? [] : [{ role: 'about' }],
  };
  const menus = MENUS.map((name): Item => {
    const listed = entries.filter(({ menu }) => menu === name);
    const groups = [...new Set(listed.map(({ group }) => group))].map((group) =>
      listed.filter((entry) => entry.group === group).map((entry) => itemOf(entry, choose)),
    );
    const submenu = [...groups, own[name]]
      .flatMap((items) => (items.length > 0 ? [separator, ...items] : []))
      .slice(1);
    return { label: `&${name}`, submenu };
  });
  return Menu.buildFromTemplate(
    isMac ? [{ role: 'appMenu' }, ...menus.toSpliced(-1, 0, { role: 'windowMenu' })] : menus,
  );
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
