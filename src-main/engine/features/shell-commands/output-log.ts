import { formsOf } from '../../../domain/secrets/redact';
import { MAX } from '../../../protocol/limits';
import type { Secrets } from '../../agents/secrets';

/** How many characters at the end of `text` could be the start of a secret. */
function openSecretIn(text: string, secrets: string[]): number {
  const lengths = formsOf(secrets).map((form) => {
    let at = text.indexOf(form.charAt(0), Math.max(0, text.length - form.length + 1));
    while (at >= 0 && !form.startsWith(text.slice(at))) at = text.indexOf(form.charAt(0), at + 1);
    return at < 0 ? 0 : text.length - at;
  });
  return Math.max(0, ...lengths);
}

/** The last of what one step's commands have printed, with secrets hidden, also one that comes in two pieces. */
export class OutputLog {
  /** Of all that was ever in it. */
  length = 0;
  private text = '';
  private withheld = '';

  constructor(private readonly secrets: Pick<Secrets, 'hide' | 'values'>) {}

  add(piece: string, isLast = false): void {
    const hidden = this.secrets.hide(this.withheld + piece);
    const sure = hidden.length - (isLast ? 0 : openSecretIn(hidden, this.secrets.values()));
    this.withheld = hidden.slice(sure);
    this.length += sure;
    this.text = (this.text + hidden.slice(0, sure)).slice(-MAX.outputChars);
  }

  /** All from that place on, or the end of it. */
  since(from: number): string {
    const wanted = Math.max(0, this.length - from);
    const lost = wanted - this.text.length;
    return lost > 0
      ? `[${lost} characters left out]\n${this.text}`
      : this.text.slice(this.text.length - wanted);
  }
}
