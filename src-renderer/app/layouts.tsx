// The three ways in which the panes are arranged.
import { ChevronDown, ChevronUp, Maximize2, Minimize2 } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { useSelection } from '../entities/window/selection';
import { useView } from '../entities/window/view';
import { Canvas } from '../features/canvas/canvas';
import { ChatList } from '../features/chats/chat-list';
import { Files } from '../features/files/files';
import { TeamStatus } from '../features/team-status/team-status';
import { IconButton } from '../ui/controls/button';
import { ChatPane, Guarded, Sidebar, TraceTabs } from './panes';
import { type KeptSize, useKeptSize } from './use-kept-size';

/** The height of a pane's bar, which is all that shows of a collapsed one. */
const BAR_PX = 40;

const Divider = ({ of }: { of: string }): ReactElement => (
  <Separator className="divider" aria-label={`Resize the ${of}`} />
);

const BesideChat = (): ReactElement => (
  <div className="pane">
    <TeamStatus />
    <section className="pane-body" aria-label="Files and changes">
      <Files stacked />
    </section>
  </div>
);

function Work(): ReactElement {
  const chats = useKeptSize('chats');
  const files = useKeptSize('files');
  return (
    <Group {...chats.group}>
      <Panel {...chats.panel} minSize={180} maxSize={420}>
        <Guarded Part={ChatList} />
      </Panel>
      <Divider of="list of chats" />
      <Panel minSize={640}>
        <Group {...files.group}>
          <Panel minSize={380}>
            <Guarded Part={ChatPane} />
          </Panel>
          <Divider of="files" />
          <Panel {...files.panel} minSize={256}>
            <Guarded Part={BesideChat} />
          </Panel>
        </Group>
      </Panel>
    </Group>
  );
}

function BottomPanel({ panelRef: panel, defaultSize, ...kept }: KeptSize['panel']): ReactElement {
  const open = useSelection(({ traceOpen }) => traceOpen);
  const maximised = useSelection(({ traceMaximised }) => traceMaximised);
  const [size] = useState(() => (open ? defaultSize : BAR_PX));
  useEffect(() => {
    useView.setState({ traceOpen: open });
    if (!open) panel.current?.collapse();
    else if (panel.current?.isCollapsed()) panel.current.resize(useView.getState().trace);
  }, [open, panel]);
  return (
    <Panel
      {...kept}
      panelRef={panel}
      defaultSize={size}
      className={open ? undefined : 'folded'}
      minSize={140}
      collapsible
      collapsedSize={BAR_PX}
      onResize={({ inPixels }, _id, before) =>
        before && useSelection.setState({ traceOpen: inPixels > BAR_PX + 1 })
      }
    >
      <TraceTabs>
        <IconButton
          label={maximised ? 'Restore panel' : 'Maximise panel'}
          Icon={maximised ? Minimize2 : Maximize2}
          onClick={() => useSelection.setState({ traceMaximised: !maximised, traceOpen: true })}
        />
        <IconButton
          label={open ? 'Hide panel' : 'Show panel'}
          Icon={open ? ChevronDown : ChevronUp}
          onClick={() => useSelection.setState({ traceOpen: !open, traceMaximised: false })}
        />
      </TraceTabs>
    </Panel>
  );
}

function Build(): ReactElement {
  // A divider takes clicks by its place, also while the panel covers it.
  const maximised = useSelection(({ traceMaximised }) => traceMaximised);
  const sidebar = useKeptSize('sidebar');
  const trace = useKeptSize('trace', BAR_PX);
  const chat = useKeptSize('chat');
  return (
    <Group {...sidebar.group} disabled={maximised} className={maximised ? 'maximised' : undefined}>
      <Panel {...sidebar.panel} minSize={248} maxSize={560}>
        <Sidebar />
      </Panel>
      <Divider of="sidebar" />
      <Panel minSize={744}>
        <Group {...chat.group} disabled={maximised}>
          <Panel minSize={420}>
            <Group {...trace.group} disabled={maximised} orientation="vertical">
              <Panel minSize={200}>
                <Guarded Part={Canvas} />
              </Panel>
              <Divider of="bottom panel" />
              <BottomPanel {...trace.panel} />
            </Group>
          </Panel>
          <Divider of="chat" />
          <Panel {...chat.panel} minSize={320}>
            <Guarded Part={ChatPane} />
          </Panel>
        </Group>
      </Panel>
    </Group>
  );
}

function Debug(): ReactElement {
  const replay = useKeptSize('replay');
  const canvas = useKeptSize('canvas');
  return (
    <Group {...replay.group} data-layout="debug">
      <Panel minSize={560}>
        <TraceTabs />
      </Panel>
      <Divider of="timeline" />
      <Panel {...replay.panel} minSize={320}>
        <Group {...canvas.group} orientation="vertical">
          <Panel {...canvas.panel} minSize={160}>
            <Guarded Part={Canvas} />
          </Panel>
          <Divider of="canvas" />
          <Panel minSize={240}>
            <Guarded Part={ChatPane} />
          </Panel>
        </Group>
      </Panel>
    </Group>
  );
}

const LAYOUTS = { work: Work, build: Build, debug: Debug };

export function OpenLayout(): ReactElement {
  const Layout = LAYOUTS[useView(({ layout }) => layout)];
  return <Layout />;
}
