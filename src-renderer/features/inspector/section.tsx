import type { ReactElement, ReactNode } from 'react';
import { Fold } from '../../ui/controls/fold';

interface SectionProps {
  title: string;
  folded?: boolean;
  children: ReactNode;
}

export function Section({ title, folded, children }: SectionProps): ReactElement {
  return (
    <Fold className="section" data-title={title} summary={title} trailing open={!folded}>
      <div className="stack">{children}</div>
    </Fold>
  );
}
