import type { ReactElement, ReactNode } from 'react';
import { Fold } from '../../ui/controls/fold';

interface SectionProps {
  title: string;
  folded?: boolean;
  children: ReactNode;
}

/** By title. A section stays as the user left it, from one agent to the next. */
const isOpen = new Map<string, boolean>();

export function Section({ title, folded, children }: SectionProps): ReactElement {
  return (
    <Fold
      className="section"
      data-title={title}
      summary={title}
      trailing
      open={isOpen.get(title) ?? !folded}
      onFold={(open) => isOpen.set(title, open)}
    >
      <div className="stack">{children}</div>
    </Fold>
  );
}
