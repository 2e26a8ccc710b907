// The menus that open at a point of the canvas. They lie outside React Flow, which would act on their keys.
import { useReactFlow } from '@xyflow/react';
import { StickyNote, Trash, Wrench } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { Fragment, type ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import { EDGES } from '@domain/team/edge-kinds';
import { EDGE_KINDS } from '@protocol/team/team';
import { addPreset, changeEdgeKind, deleteSelected } from '../../../entities/team/actions';
import { freeKinds } from '../../../entities/team/edits';
import { AGENT_SIZE, COLUMN_GAP, boxOf, freePlace, placeAgents } from '../../../entities/team/layout';
import { ownKey, useOwnAgents } from '../../../entities/team/own-agents';
import { PRESETS, presetName } from '../../../entities/team/presets';
import { useTeam } from '../../../entities/team/store';
import { CommandItem } from '../../../entities/window/command-button';
import { type Group, listCommands, useOffered } from '../../../entities/window/commands';
import { showKeys } from '../../../ui/controls/keys';
import { Avatar } from '../../../ui/looks/agent';
import { PATTERNS } from '../../../ui/looks/patterns';
import { MenuItem, MenuLine, MenuNote, MenuPortal } from '../../../ui/overlays/menu';
import type { AgentProblem } from '../nodes/problems';
import { type OpenMenu, focusCanvas, useCanvas } from '../store';
import { addNote } from './commands';

const TITLES: Record<OpenMenu['type'], string> = {
  edge: 'Kind of edge',
  problems: 'Problems',
  add: 'Add an agent',
  selection: 'Selection',
};

function EdgeItems({ index }: { index: number }): ReactElement | null {
  const team = useTeam((store) => store.team);
  const edge = team.edges[index];
  if (!edge) return null;
  const free = freeKinds(team, edge.from, edge.to);
  return (
    <>
      {EDGE_KINDS.map((kind) => {
        const { Icon, label } = PATTERNS[kind];
        const current = kind === edge.kind;
        return (
          <MenuItem
            key={kind}
            icon={<Icon />}
            label={label}
            detail={EDGES[kind].gist}
            current={current}
            disabled={!current && !free.includes(kind)}
            onSelect={() => current || changeEdgeKind(index, kind)}
          />
        );
      })}
      <MenuLine />
      <MenuItem icon={<Trash />} label="Delete" onSelect={() => deleteSelected({ type: 'edge', index })} />
    </>
  );
}

function ProblemItems({ problems }: { problems: AgentProblem[] }): ReactElement[] {
  return problems.map(({ message, fixes }, at) => (
    <Fragment key={message}>
      {at > 0 && <MenuLine />}
      <MenuNote>{message}</MenuNote>
      {fixes.map(({ label, run }) => (
        <MenuItem key={label} icon={<Wrench />} label={label} onSelect={run} />
      ))}
    </Fragment>
  ));
}

function CommandItems({ group: wanted, only }: { group: Group; only?: string }): ReactElement[] {
  return listCommands(useOffered())
    .filter(({ id, group, disabled }) => group === wanted && !disabled && (!only || id === only))
    .map(({ id, keys }) => <CommandItem key={id} id={id} detail={keys?.[0] && showKeys(keys[0])} />);
}

function AddItems({ from, beside, at }: Extract<OpenMenu, { type: 'add' }>): ReactElement {
  const point = useReactFlow().screenToFlowPosition(at, { snapToGrid: false });
  const own = useOwnAgents();
  const agents = placeAgents(useTeam((store) => store.team));
  const asker = agents.find(({ id }) => id === from);
  const { width, height } = AGENT_SIZE;
  const wanted =
    asker && beside
      ? { x: asker.position.x + width + COLUMN_GAP, y: asker.position.y }
      : { x: point.x - (asker ? 0 : width / 2), y: point.y - height / 2 };
  const place = freePlace({ ...wanted, width, height }, agents.map(boxOf));
  return (
    <>
      <MenuNote>{asker ? `Add an agent that ${nameOf(asker)} may ask` : 'Add here'}</MenuNote>
      {[...PRESETS, ...own].map((agent) => {
        const [key, detail] = own.includes(agent) ? [ownKey(agent), 'Yours'] : [agent.id];
        return (
          <MenuItem
            key={key}
            icon={<Avatar agent={agent} />}
            label={presetName(agent)}
            detail={detail}
            onSelect={() => addPreset(key, place, from)}
          />
        );
      })}
      {!asker && (
        <>
          <MenuLine />
          {/* The menu keeps the focus until it has closed, and the note needs it. */}
          <MenuItem icon={<StickyNote />} label="Note" onSelect={() => setTimeout(() => addNote(point))} />
          <CommandItems group="Selection" only="paste" />
        </>
      )}
    </>
  );
}

export function CanvasMenu({ problems }: { problems: Map<string, AgentProblem[]> }): ReactElement | null {
  const menu = useCanvas((store) => store.menu);
  if (!menu) return null;
  return (
    <DropdownMenu.Root
      key={JSON.stringify(menu)}
      open
      modal={false}
      onOpenChange={() => useCanvas.setState({ menu: null })}
    >
      <DropdownMenu.Trigger
        className="menu-point"
        tabIndex={-1}
        aria-label={TITLES[menu.type]}
        style={{ left: menu.at.x, top: menu.at.y }}
      />
      <MenuPortal>
        <DropdownMenu.Content
          className="menu canvas-menu"
          data-type={menu.type}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (document.activeElement === document.body) focusCanvas();
          }}
        >
          {menu.type === 'edge' && <EdgeItems index={menu.index} />}
          {menu.type === 'problems' && <ProblemItems problems={problems.get(menu.agentId) ?? []} />}
          {menu.type === 'add' && <AddItems {...menu} />}
          {menu.type === 'selection' && <CommandItems group="Selection" />}
        </DropdownMenu.Content>
      </MenuPortal>
    </DropdownMenu.Root>
  );
}
