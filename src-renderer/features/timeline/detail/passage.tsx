import { type ReactElement, type ReactNode, useState } from 'react';
import { Button, CopyButton } from '../../../ui/controls/button';
import { counted } from '../../../ui/text/format';

const SHOWN_CHARS = 20_000;

export const asPlain = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');

interface PassageProps {
  title: string;
  text: string;
  /** For the head, after the title. */
  children?: ReactNode;
}

/** A text exactly as it is, under a title. A long one is shown in full only on request. */
export function Passage({ title, text, children }: PassageProps): ReactElement {
  const [whole, setWhole] = useState(false);
  const hidden = whole ? 0 : Math.max(0, text.length - SHOWN_CHARS);
  return (
    <section className="passage inset" role="group" aria-label={title}>
      <header className="row">
        <h2>{title}</h2>
        {children}
        <span className="grow" />
        {text && <CopyButton label="Copy" text={() => text} />}
      </header>
      {text ? <pre>{hidden > 0 ? text.slice(0, SHOWN_CHARS) : text}</pre> : <p className="faint">Empty</p>}
      {hidden > 0 && (
        <Button onClick={() => setWhole(true)}>Show the other {counted(hidden, 'character')}</Button>
      )}
    </section>
  );
}
