import { type ElectronApplication, type Page, _electron } from '@playwright/test';
import { ROOT } from '../paths';

export interface App {
  electron: ElectronApplication;
  page: Page;
  /** Uncaught errors and console errors, CSP violations among them. */
  errors: string[];
}

/** `executablePath` is that of a packaged app. */
export async function startElectron(
  args: string[],
  env: Record<string, string>,
  executablePath?: string,
  // Chromium's own sandbox cannot start as root, as in a container.
  chromiumSandbox = process.getuid?.() !== 0 && !process.env.CI,
): Promise<App> {
  const electron = await _electron.launch({
    // A display of tests has no GPU, and to emulate one takes a good part of the processor.
    args: [...args, '--disable-gpu'],
    executablePath,
    chromiumSandbox,
    colorScheme: null,
    env: { ...(process.env as Record<string, string>), ...env },
  });
  const page = await electron.firstWindow();
  page.setDefaultTimeout(60_000);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return { electron, page, errors };
}

/** Opens the built app on a data folder and a model server. */
export function launch(home: string, modelUrl: string, env: Record<string, string> = {}): Promise<App> {
  return startElectron([ROOT], { MUSTER_HOME: home, OLLAMA_HOST: modelUrl, ...env });
}

/** Goes from the home view, on which every launch but the first opens, to the team that was open last. */
export async function leaveHome({ page }: App): Promise<void> {
  await page.locator('.home, .chat, main .empty').first().waitFor();
  if (await page.locator('.home').isVisible())
    await page.getByRole('button', { name: /Last opened$/ }).click();
}

/** Closes the window as a user does, and waits until the app has ended. */
export async function quit({ electron }: App): Promise<void> {
  const closed = electron.waitForEvent('close', { timeout: 60_000 });
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await closed;
}
