import { Bug } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ComponentType, ReactElement, ReactNode } from 'react';
import type { RunSummary } from '@protocol/events/events';
import { useShownRun } from '../entities/chat/store';
import { titleOfMessage } from '../entities/run/title';
import {
  type Moment,
  type SidebarTab,
  type TraceTab,
  showPanel,
  useSelection,
} from '../entities/window/selection';
import { Changes } from '../features/changes/changes';
import { Chat } from '../features/chat/chat';
import { CheckButtons, Checks } from '../features/checks/checks';
import { CompareMenu, ForkButton } from '../features/debugger/actions';
import { ForkNote } from '../features/debugger/fork-note';
import { HeldCard } from '../features/debugger/held-card';
import { ExportMenu } from '../features/import-export/export-run-menu';
import { Files } from '../features/files/files';
import { Inspector } from '../features/inspector/inspector';
import { TeamInspector } from '../features/inspector/team/team';
import { Notes } from '../features/notes/notes';
import { Palette } from '../features/palette/palette';
import { HostedNotice } from '../features/privacy/hosted-notice';
import { Registry } from '../features/registry/registry';
import { Library } from '../features/skills/library';
import { SourceTools, SourceView } from '../features/source/source-view';
import { Scrubber } from '../features/timeline/scrubber';
import { Timeline } from '../features/timeline/timeline';
import { Boundary } from '../ui/boundary';
import { type Tab, TabList } from '../ui/controls/tabs';
import { Failure } from '../ui/states';

/** Controls in the timeline's bar, for the run on screen. */
const RUN_ACTIONS: ComponentType<{ run: RunSummary }>[] = [CompareMenu, ExportMenu];

/** Controls in the head of the timeline's detail pane, for the selected row. For a step, `seq` is that of its first event. */
const ROW_ACTIONS: ComponentType<Moment>[] = [ForkButton];

/** `actions` are the buttons under a run's answer. */
const TURN_PARTS = { Changes, actions: [CheckButtons] };

export const ChatPane = (): ReactElement => (
  <Chat
    parts={TURN_PARTS}
    head={<ForkNote />}
    foot={
      <>
        <HostedNotice />
        <HeldCard />
      </>
    }
  />
);

export const SIDEBAR_TABS: Tab<SidebarTab>[] = [
  ['palette', 'Palette', Palette],
  ['skills', 'Skills', Library],
  ['inspector', 'Inspector', Inspector],
  ['team', 'Team', TeamInspector],
];
export const TRACE_TABS: Tab<TraceTab>[] = [
  ['timeline', 'Timeline', () => <Timeline rowActions={ROW_ACTIONS} />],
  ['files', 'Files', Files],
  ['notes', 'Notes', Notes],
  ['registry', 'Registry', Registry],
  ['checks', 'Checks', Checks],
  ['yaml', 'YAML', SourceView],
];

export function Guarded({ Part }: { Part: ComponentType }): ReactElement {
  return (
    <Boundary
      fallback={(problem, retry) => (
        <Failure Icon={Bug} title="This pane could not be drawn" problem={problem} onRetry={retry} />
      )}
    >
      <Part />
    </Boundary>
  );
}

interface TabbedProps<Id> {
  tabs: Tab<Id>[];
  value: Id;
  onChange: (id: Id) => void;
  className?: string;
  /** For the right end of the bar. */
  children?: ReactNode;
}

function Tabbed<Id extends string>(props: TabbedProps<Id>): ReactElement {
  const { tabs, value, onChange, className = '', children } = props;
  return (
    <Tabs.Root
      className={`pane ${className}`}
      value={value}
      onValueChange={(chosen) => onChange(tabs.find(([id]) => id === chosen)?.[0] ?? value)}
    >
      <div className="pane-bar">
        <TabList tabs={tabs} />
        {children}
      </div>
      {tabs.map(([id, , Part]) => (
        <Tabs.Content key={id} value={id} className="pane-body" tabIndex={-1}>
          <Guarded Part={Part} />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}

export function Sidebar(): ReactElement {
  const tab = useSelection(({ sidebarTab }) => sidebarTab);
  return (
    <Tabbed
      tabs={SIDEBAR_TABS}
      value={tab}
      onChange={(sidebarTab) => useSelection.setState({ sidebarTab })}
    />
  );
}

/** The timeline and its neighbours. `children` are for the right end of its bar. */
export function TraceTabs({ children }: { children?: ReactNode }): ReactElement {
  const tab = useSelection(({ traceTab }) => traceTab);
  const run = useShownRun();
  return (
    <Tabbed className="trace-pane" tabs={TRACE_TABS} value={tab} onChange={showPanel}>
      {run && tab === 'timeline' && <Scrubber key={run.run_id} run={run} />}
      {run && tab === 'notes' && (
        <span className="shown-run faint clip">Run: {titleOfMessage(run.prompt)}</span>
      )}
      {tab === 'yaml' && <SourceTools />}
      {run && tab === 'timeline' && RUN_ACTIONS.map((Action, at) => <Action key={at} run={run} />)}
      {children}
    </Tabbed>
  );
}
