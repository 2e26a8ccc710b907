import type { ReactElement, ReactNode } from 'react';

export type Fact = [label: string, value: ReactNode];

/** Those that have no value are left out. */
export function FactList({ facts, className }: { facts: Fact[]; className?: string }): ReactElement {
  return (
    <dl className={className}>
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
