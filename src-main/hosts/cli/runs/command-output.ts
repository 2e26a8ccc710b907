import type { Api, Notice } from '../../../protocol/api';

const MOST_LINES = { atOnce: 20, ofCommand: 500 };
const LINE_CHARS = 200;
const MARGIN = `${' '.repeat(9)}│ `;

interface Shown {
  to: number;
  /** The line that has not ended yet. */
  open: string;
  lines: number;
}

/** Shows what a run's commands print, among its progress. */
export class CommandOutput {
  private readonly shown = new Map<string, Shown>();
  private reading = Promise.resolve();
  private readonly unsubscribe: () => void;

  constructor(
    private readonly api: Api,
    runId: string,
    private readonly show: (lines: string[]) => void,
  ) {
    this.unsubscribe = api.subscribe((notice) => {
      if (notice.type === 'output' && notice.run_id === runId)
        this.reading = this.reading.then(() => this.read(notice)).catch(() => {});
    });
  }

  async close(): Promise<void> {
    this.unsubscribe();
    await this.reading;
  }

  private async read({ run_id, task_id, step_id }: Extract<Notice, { type: 'output' }>): Promise<void> {
    const key = `${task_id} ${step_id}`;
    const before = this.shown.get(key) ?? { to: 0, open: '', lines: 0 };
    if (before.lines >= MOST_LINES.ofCommand) return;
    const { text, to } = await this.api.call('run.output', { run_id, task_id, step_id, from: before.to });
    const whole = (before.open + text).split(/\r?\n/);
    const open = (whole.pop() ?? '').slice(-LINE_CHARS);
    // A progress bar draws each state over the last.
    const lines = whole
      .slice(-MOST_LINES.atOnce)
      .map((line) => line.replace(/^.*\r/s, '').slice(0, LINE_CHARS));
    const count = before.lines + lines.length;
    if (whole.length > lines.length) lines.unshift(`[${whole.length - lines.length} lines left out]`);
    if (count >= MOST_LINES.ofCommand) lines.push('[The rest is not shown here.]');
    this.shown.set(key, { to, open, lines: count });
    this.show(lines.map((line) => MARGIN + line));
  }
}
