// What the app does for triggers, with or without a window: its icon in the tray, and notifications.
import { Menu, Tray, app, nativeImage } from 'electron';
import pLimit from 'p-limit';
import icon from '../../../resources/icons/32x32.png?inline';
import { apiOver } from '../../domain/api';
import { subjectOfMessage } from '../../domain/files/attached';
import { describeProblem } from '../../domain/problem';
import { clipped, counted } from '../../domain/words/figures';
import type { Api, Transport } from '../../protocol/api';
import type { Alert, ChatPlace } from '../../protocol/shell';
import { showNotification } from './shell';

interface Windows {
  /** Opens the window if need be. */
  show(place?: ChatPlace): void;
  isOpen(): boolean;
  isFocused(): boolean;
}

export class Background {
  private readonly api: Api;
  private tray?: Tray;
  private isServing = false;
  private words = '';
  /** The runs that wait for a person, for where the system shows no notification. */
  private readonly waiting = new Map<string, { label: string; place: ChatPlace }>();
  private followsRuns = false;
  private readonly inTurn = pLimit(1);
  private toldOfTray = false;

  constructor(
    engine: Transport,
    private readonly windows: Windows,
  ) {
    this.api = apiOver(engine);
    engine.subscribe((notice) => {
      if (notice.type === 'triggers') void this.follow();
      if (notice.type === 'run' && this.waiting.size > 0) void this.follow();
      if (notice.type === 'trigger_fault')
        void this.notify({ title: notice.title, body: describeProblem(notice.problem) }, notice);
    });
  }

  /** Whether the app must go on, now that its window has closed. */
  async staysOpen(): Promise<boolean> {
    await this.follow();
    if (this.isServing && !this.toldOfTray) {
      this.toldOfTray = true;
      void this.notify({
        title: 'Muster goes on in the tray',
        body: `${this.words}. To end it, choose Quit there.`,
      });
    }
    return this.isServing;
  }

  /** Takes up what is switched on, and what waits. */
  follow(): Promise<void> {
    return this.inTurn(() => this.update()).catch(() => undefined);
  }

  private async update(): Promise<void> {
    const served = await this.api.call('trigger.served', {});
    this.isServing = served.length > 0;
    // Without a window, the icon is the only way to the app.
    if (!this.isServing && (this.windows.isOpen() || !this.tray)) {
      this.tray?.destroy();
      this.tray = undefined;
      return;
    }
    if (!this.followsRuns) await this.followRuns();
    if (this.waiting.size > 0) {
      const known = [...this.waiting.keys()];
      const still = (await this.api.call('run.waiting', {})).map(({ run_id }) => run_id);
      for (const runId of known) if (!still.includes(runId)) this.waiting.delete(runId);
    }
    const triggers = served.reduce((sum, team) => sum + team.triggers, 0);
    const models = served.filter(({ serves_model }) => serves_model).length;
    this.words =
      [
        triggers > 0 && `${counted(triggers, 'trigger')} on`,
        models > 0 && `${counted(models, 'team')} served`,
      ]
        .filter(Boolean)
        .join(', ') || 'No trigger is on';
    this.draw();
  }

  private draw(): void {
    if (!this.tray) {
      const image = nativeImage.createFromDataURL(icon);
      this.tray = new Tray(process.platform === 'darwin' ? image.resize({ height: 18 }) : image);
      if (process.platform !== 'darwin') this.tray.on('click', () => this.windows.show());
    }
    const waiting = [...this.waiting.values()].map(({ label, place }) => ({
      label: label.replaceAll('&', '&&'),
      click: () => this.windows.show(place),
    }));
    this.tray.setToolTip(`Muster: ${this.words}`);
    this.tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Muster', click: () => this.windows.show() },
        { type: 'separator' },
        { label: this.words, enabled: false },
        ...waiting,
        { type: 'separator' },
        { label: 'Quit Muster', click: () => app.quit() },
      ]),
    );
  }

  private async followRuns(): Promise<void> {
    this.followsRuns = true;
    const { followUnattendedRuns } = await import('../unattended-runs');
    followUnattendedRuns(this.api, ({ started_by }) => started_by !== undefined, {
      waits: (run, _, wait) => {
        const title = `${run.team_name} ${'approval' in wait ? 'needs your approval' : 'waits for you'}`;
        const body =
          'approval' in wait
            ? wait.approval.preview.title
            : 'question' in wait
              ? wait.question.text
              : subjectOfMessage(run.prompt);
        this.waiting.set(run.run_id, { label: clipped(title, 80), place: run });
        void this.follow();
        void this.notify({ title, body }, run);
      },
      // A webhook or a folder may fire a thousand times, and an API client is told itself.
      ended: (run) => {
        const kind = run.started_by?.kind;
        if (run.status === 'failed' && kind !== 'api')
          void this.notify({ title: `${run.team_name} has failed`, body: run.error?.message ?? '' }, run);
        if (run.status === 'completed' && kind === 'schedule')
          void this.notify({ title: `${run.team_name} has answered`, body: run.answer ?? '' }, run);
      },
    });
  }

  private async notify({ title, body }: Alert, place?: ChatPlace): Promise<void> {
    const settings = await this.api.call('settings.get', {}).catch(() => undefined);
    if (settings?.notifications === false || this.windows.isFocused()) return;
    if (await showNotification({ title: clipped(title), body: clipped(body) })) this.windows.show(place);
  }
}
