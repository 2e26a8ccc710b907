import { Tabs } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import './choices.css';

interface ChoicesProps<Id> {
  label: string;
  choices: { id: Id; title: string; detail: string }[];
  value: Id;
  onChange: (id: Id) => void;
  /** What the chosen one looks like. */
  children: ReactNode;
  footer: ReactNode;
}

/** The body of a sheet: a list on the left, and what is chosen on the right. */
export function Choices<Id extends string>({
  label,
  choices,
  value,
  onChange,
  children,
  footer,
}: ChoicesProps<Id>): ReactElement {
  return (
    <Tabs.Root
      className="choices"
      orientation="vertical"
      value={value}
      onValueChange={(chosen) => onChange(choices.find(({ id }) => id === chosen)?.id ?? value)}
    >
      <Tabs.List aria-label={label}>
        {choices.map(({ id, title, detail }) => (
          <Tabs.Trigger key={id} value={id} className="hoverable">
            <span className="clip">{title}</span>
            <span className="faint">{detail}</span>
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <Tabs.Content value={value} className="pane-body stack">
        {children}
      </Tabs.Content>
      <footer className="row">{footer}</footer>
    </Tabs.Root>
  );
}
