// Playwright's `test`, with a driver of the real window as its fixture.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test as base } from '@playwright/test';
import { stringify } from 'yaml';
import { type App, launch, leaveHome, startElectron } from './app/launch';
import { openFile, trust } from './app/steps';
import { type ModelOptions, type Script, type ScriptedModel, startModel } from './scripted-model';
import type { startKeyring } from './servers/keyring';
import { type TeamSketch, teamFrom } from './team-builder';

/** A test's data folder, model servers and windows. All are closed after it. */
export class AppDriver {
  readonly apps: App[] = [];
  readonly models: ScriptedModel[] = [];
  readonly home: string;
  keyring?: Awaited<ReturnType<typeof startKeyring>>;

  constructor(readonly folder: string) {
    this.home = join(folder, 'home');
  }

  async model(script: Script, options?: ModelOptions) {
    const model = await startModel(script, options);
    this.models.push(model);
    return model;
  }

  /** Without an address, it gets a model server that expects no call. */
  async launch(modelUrl?: string, env?: Record<string, string>) {
    const app = await this.launchToHome(modelUrl, env);
    await leaveHome(app);
    return app;
  }

  async launchToHome(modelUrl?: string, env?: Record<string, string>) {
    const app = await launch(this.home, modelUrl ?? (await this.model(() => undefined)).url, env);
    this.apps.push(app);
    return app;
  }

  /** A plain browser window, on the address that `muster serve` prints. */
  async browse(server: ChildProcessWithoutNullStreams) {
    const app = await startElectron([join(import.meta.dirname, 'app', 'browser.cjs')], {
      BROWSER_URL: /http:\S+/.exec(String(await once(server.stdout, 'data')))![0],
      BROWSER_PROFILE: join(this.folder, 'browser'),
    });
    this.apps.push(app);
    return app;
  }

  /** Writes a team file outside the data folder. The first agent leads. */
  async teamFile(team: TeamSketch) {
    const path = join(this.folder, 'outside.team.yaml');
    await writeFile(path, stringify(teamFrom({ name: 'Outside', workspace: undefined, ...team })));
    return path;
  }

  /** A window with this team open and trusted. */
  async launchWith(team: TeamSketch, modelUrl?: string, env?: Record<string, string>) {
    const app = await this.launch(modelUrl, env);
    const path = await this.teamFile(team);
    await openFile(app.page, path);
    await trust(app.page);
    return { ...app, path };
  }

  /** The text of every team file in the data folder. */
  async savedTeams() {
    const names = await readdir(join(this.home, 'teams'));
    const files = names.filter((name) => name.endsWith('.team.yaml'));
    return Promise.all(files.map((name) => readFile(join(this.home, 'teams', name), 'utf8')));
  }
}

export const test = base.extend<{ driver: AppDriver }>({
  async driver({}, use, info) {
    const driver = new AppDriver(await mkdtemp(join(tmpdir(), 'muster-app-')));
    await use(driver);
    for (const { electron, page } of driver.apps) {
      if (info.errors.length > 0 && !page.isClosed())
        await page.screenshot({ path: info.outputPath('window.png') });
      await electron.close();
    }
    await Promise.all(driver.models.map((model) => model.close()));
    // Chromium aborts if its session bus goes first.
    await driver.keyring?.close();
    await rm(driver.folder, { recursive: true, force: true, maxRetries: 5 });
    expect(driver.apps.flatMap(({ errors }) => errors)).toEqual([]);
  },
});

export { expect };
