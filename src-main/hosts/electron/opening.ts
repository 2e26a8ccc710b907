import { type BrowserWindow, app } from 'electron';
import type { ChatPlace } from '../../protocol/shell';
import { isFromPage } from './address';
import { bundlesIn } from './bundles';
import { CHANNEL } from './channels';
import { raise } from './shell';

/**
 * The app's one window, and what waits for its page: the bundles that the system opens, and the chat of a notification.
 * Make it before the app is ready: that is when macOS names the file that started it.
 */
export class AppWindow {
  private readonly bundles = bundlesIn(process.argv.slice(1), process.cwd());
  private place?: ChatPlace;
  private window?: BrowserWindow;
  private opener?: { create: () => BrowserWindow; pageUrl: string };

  constructor() {
    app.on('second-instance', (_, argv, folder) => this.add(bundlesIn(argv.slice(1), folder)));
    app.on('open-file', (event, path) => {
      event.preventDefault();
      this.add([path]);
    });
    app.on('activate', () => this.show());
  }

  /** Opens it for the first time, and resolves once its page has loaded. */
  open(create: () => BrowserWindow, pageUrl: string): Promise<void> {
    this.opener = { create, pageUrl };
    return this.load(this.opener);
  }

  /** Raises it, or opens it again. */
  show(place?: ChatPlace): void {
    if (place) this.place = { team_path: place.team_path, chat_id: place.chat_id };
    if (!this.window) return void (this.opener && this.load(this.opener));
    raise(this.window);
    if (place) this.window.webContents.send(CHANNEL.placeWaiting);
  }

  isOpen(): boolean {
    return this.window !== undefined;
  }

  isFocused(): boolean {
    return this.window?.isFocused() ?? false;
  }

  private add(paths: string[]): void {
    this.bundles.push(...paths);
    if (paths.length > 0) this.window?.webContents.send(CHANNEL.bundleWaiting);
    this.show();
  }

  private async load({ create, pageUrl }: NonNullable<AppWindow['opener']>): Promise<void> {
    const window = (this.window = create());
    const { ipc } = window.webContents;
    window.once('closed', () => (this.window = undefined));
    ipc.handle(
      CHANNEL.takeBundle,
      (event): string | null => (isFromPage(event, pageUrl) && this.bundles.shift()) || null,
    );
    ipc.handle(CHANNEL.takePlace, (event): ChatPlace | null => {
      if (!isFromPage(event, pageUrl)) return null;
      const { place = null } = this;
      this.place = undefined;
      return place;
    });
    // A load that is cut short by a reload or by closing the window is no failure.
    await window.loadURL(pageUrl).catch((error: Error) => console.error(error.message));
  }
}
