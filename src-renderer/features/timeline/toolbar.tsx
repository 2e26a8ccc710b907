import {
  ChartNoAxesGantt,
  Check,
  type LucideIcon,
  MessagesSquare,
  Network,
  Rows3,
  Search,
  Stethoscope,
  TriangleAlert,
  X,
  ZoomOut,
} from 'lucide-react';
import { ToggleGroup } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import type { RunState } from '@domain/run/run-state';
import { nameOf } from '@domain/team/agents';
import { PERFORMATIVES, USER } from '@protocol/hiacp';
import { TRACE_MAX } from '@protocol/views/trace';
import { useView } from '../../entities/window/view';
import { Button, IconButton, Tip } from '../../ui/controls/button';
import { Avatar, agentIn } from '../../ui/looks/agent';
import { ChoiceMenu, MenuCheck, MenuItem, MenuLine } from '../../ui/overlays/menu';
import { useHiacp } from './parts';
import { type View, isFiltered, setFilter, toggled, useTimeline } from './store';
import './toolbar.css';

const VIEWS: [View, string, LucideIcon][] = [
  ['table', 'Table', Rows3],
  ['sequence', 'Sequence', Network],
  ['waterfall', 'Waterfall', ChartNoAxesGantt],
  ['diagnosis', 'Diagnosis', Stethoscope],
];

interface ChoicesProps<Id> {
  label: string;
  options: { id: Id; name: string; icon?: ReactNode }[];
  chosen: Id[] | undefined;
  onChange: (chosen: Id[]) => void;
}

/** With nothing ticked, everything passes. */
function Choices<Id extends string>({
  label,
  options,
  chosen = [],
  onChange,
}: ChoicesProps<Id>): ReactElement {
  const only = chosen.length === 1 && options.find(({ id }) => id === chosen[0]);
  return (
    <ChoiceMenu
      label={label}
      chosen={only ? only.name : `${label}${chosen.length > 0 ? ` (${chosen.length})` : ''}`}
      className="trace-choice"
      aria-label={`Filter by ${label.toLowerCase()}`}
      data-on={chosen.length > 0}
    >
      <MenuItem label="All" current={chosen.length === 0} onSelect={() => onChange([])} />
      <MenuLine />
      {options.map(({ id, name, icon }) => (
        <MenuCheck
          key={id}
          checked={chosen.includes(id)}
          onCheckedChange={() => onChange(toggled(chosen, id))}
        >
          {icon}
          <span className="clip grow">{name}</span>
          <Check visibility={chosen.includes(id) ? 'visible' : 'hidden'} />
        </MenuCheck>
      ))}
    </ChoiceMenu>
  );
}

function SearchBox({ hasRun }: { hasRun: boolean }): ReactElement {
  const text = useTimeline(({ filter }) => filter.text ?? '');
  const everywhere = useTimeline((store) => store.everywhere) || !hasRun;
  return (
    <div className="trace-search">
      <Search />
      <input
        type="search"
        aria-label="Search the timeline"
        placeholder="Search"
        spellCheck={false}
        maxLength={TRACE_MAX.searchChars}
        value={text}
        onChange={({ target }) => setFilter({ text: target.value })}
      />
      <button
        type="button"
        aria-pressed={everywhere}
        disabled={!hasRun}
        onClick={() => useTimeline.setState({ everywhere: !everywhere })}
      >
        All runs
      </button>
    </div>
  );
}

function Filters({ run, conversation }: { run: RunState; conversation?: string }): ReactElement {
  const filter = useTimeline((store) => store.filter);
  const hiacp = useHiacp();
  const agents = [...new Set([USER, ...run.agents.keys(), ...(filter.agents ?? [])])].map((id) =>
    agentIn(run, id),
  );
  return (
    <>
      <Choices
        label="Agent"
        options={agents.map((agent) => ({
          id: agent.id,
          name: nameOf(agent),
          icon: <Avatar agent={agent} />,
        }))}
        chosen={filter.agents}
        onChange={(chosen) => setFilter({ agents: chosen })}
      />
      {hiacp && (
        <Choices
          label="Performative"
          options={PERFORMATIVES.map((id) => ({ id, name: id }))}
          chosen={filter.performatives}
          onChange={(performatives) => setFilter({ performatives })}
        />
      )}
      <IconButton
        label="Only the selected row's conversation"
        Icon={MessagesSquare}
        aria-pressed={filter.conversation !== undefined}
        disabled={!filter.conversation && !conversation}
        onClick={() => setFilter({ conversation: filter.conversation ? undefined : conversation })}
      />
      <IconButton
        label="Only failures"
        Icon={TriangleAlert}
        aria-pressed={!!filter.failed}
        onClick={() => setFilter({ failed: !filter.failed })}
      />
      {isFiltered(filter) && (
        <IconButton label="Clear all filters" Icon={X} onClick={() => useTimeline.setState({ filter: {} })} />
      )}
    </>
  );
}

interface ToolbarProps {
  run?: RunState;
  /** That of the selected row. */
  conversation?: string;
  problems: number;
  searching: boolean;
}

export function Toolbar({ run, conversation, problems, searching }: ToolbarProps): ReactElement {
  const view = useTimeline((store) => store.view);
  const hiacp = useHiacp();
  const zoomed = useTimeline(({ zoom }) => zoom !== null);
  const show = (chosen: string): void =>
    useTimeline.setState({ view: VIEWS.find(([id]) => id === chosen)?.[0] ?? view, everywhere: false });
  return (
    <div className="trace-toolbar row">
      <ToggleGroup.Root
        type="single"
        className="trace-views segments"
        aria-label="View"
        disabled={!run}
        value={searching ? '' : view}
        onValueChange={show}
      >
        {VIEWS.map(([id, label, Icon]) => (
          <ToggleGroup.Item key={id} value={id} aria-label={label} title={label}>
            <Icon />
            <span className="trace-view-name">{label}</span>
            {id === 'diagnosis' && problems > 0 && <span className="trace-badge">{problems}</span>}
          </ToggleGroup.Item>
        ))}
      </ToggleGroup.Root>
      <SearchBox hasRun={run !== undefined} />
      {run && !searching && view !== 'diagnosis' && <Filters run={run} conversation={conversation} />}
      <span className="grow" />
      <Tip text="Show performatives, acknowledgements and frames">
        <Button
          look="quiet"
          role="switch"
          aria-checked={hiacp}
          data-on={hiacp}
          onClick={() => useView.setState({ hiacp: !hiacp })}
        >
          HIACP
        </Button>
      </Tip>
      {zoomed && view === 'waterfall' && (
        <IconButton
          label="Zoom out to the whole run"
          Icon={ZoomOut}
          onClick={() => useTimeline.setState({ zoom: null })}
        />
      )}
    </div>
  );
}
