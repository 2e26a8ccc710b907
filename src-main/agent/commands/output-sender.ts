import { stripVTControlCharacters } from 'node:util';
import type { FrameOf } from '../../protocol/frames/agent';
import { MAX } from '../../protocol/limits';

const GATHER_MS = 200;

export type StepPlace = Pick<FrameOf<'output'>, 'run_id' | 'task_id' | 'step_id'>;

/** Sends what one step's commands print to the engine, a few times a second. Of a flood, it sends the last lines. */
export class OutputSender {
  private text = '';
  private lost = 0;
  private hasSent = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly place: StepPlace,
    private readonly send: (frame: FrameOf<'output'>) => void,
  ) {}

  readonly add = (piece: string): void => {
    this.text += piece;
    const over = this.text.length - MAX.outputChars;
    if (over > 0) {
      // Half a line could hold half a secret, which nobody would know for one.
      const cut = this.text.indexOf('\n', over) + 1 || this.text.length;
      this.lost += cut;
      this.text = this.text.slice(cut);
    }
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS);
  };

  /** With an exit code, it also ends a background command. */
  end(exit_code?: number | null): void {
    if (this.hasSent || this.timer || exit_code !== undefined) this.flush({ is_last: true, exit_code });
  }

  private flush(last?: Pick<FrameOf<'output'>, 'is_last' | 'exit_code'>): void {
    clearTimeout(this.timer);
    const gap = this.lost > 0 ? `\n[${this.lost} characters left out]\n` : '';
    this.send({ type: 'output', ...this.place, text: gap + stripVTControlCharacters(this.text), ...last });
    [this.text, this.lost, this.timer, this.hasSent] = ['', 0, undefined, true];
  }
}
