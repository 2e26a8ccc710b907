import { Tabs } from 'radix-ui';
import type { ComponentType, ReactElement } from 'react';

/** A part is mounted only while its tab shows. */
export type Tab<Id = string> = [id: Id, label: string, Part: ComponentType];

export function TabList({
  tabs,
  className = 'tabs',
}: {
  tabs: [string, string, ...unknown[]][];
  className?: string;
}): ReactElement {
  return (
    <Tabs.List className={className}>
      {tabs.map(([id, label]) => (
        <Tabs.Trigger key={id} value={id} className="tab">
          {label}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  );
}
