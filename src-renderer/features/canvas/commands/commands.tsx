// What can be done to the team on the canvas, as commands.
import { useReactFlow } from '@xyflow/react';
import { Bot, Plus, StickyNote, Workflow } from 'lucide-react';
import { nameOf } from '@domain/team/agents';
import { addPreset } from '../../../entities/team/actions';
import { insertFragment } from '../../../entities/team/fragments';
import { AGENT_SIZE, type Point, snapped } from '../../../entities/team/layout';
import { ownKey, useOwnAgents } from '../../../entities/team/own-agents';
import { PRESETS, presetName } from '../../../entities/team/presets';
import { editTeam, useTeam } from '../../../entities/team/store';
import { type Command, useCommands } from '../../../entities/window/commands';
import { select, selectNodes, useSelection } from '../../../entities/window/selection';
import { focusCanvas, focusNode, markViewMoved, useCanvas } from '../store';
import { useSelectionCommands } from './selection-commands';

export function addNote(near: Point): void {
  const index = useTeam.getState().team.sticky_notes?.length ?? 0;
  editTeam((team) =>
    insertFragment(team, { agents: [], edges: [], sticky_notes: [{ text: '', position: snapped(near) }] }),
  );
  selectNodes({ agents: [], notes: [index] });
  useCanvas.setState({ writing: index });
}

/** Nothing can be edited in a replay. */
export function CanvasCommands(): null {
  const flow = useReactFlow();
  const agents = useTeam(({ team }) => team.agents);
  const own = useOwnAgents();
  const replaying = useSelection(({ replay }) => replay !== null);

  function addNoteInView(): void {
    const { x, y, width, height } =
      document.querySelector('.canvas')?.getBoundingClientRect() ?? new DOMRect();
    const centre = flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 });
    addNote({ x: centre.x - AGENT_SIZE.width / 2, y: centre.y - AGENT_SIZE.height / 2 });
  }
  async function goTo(id: string): Promise<void> {
    const { x = 0, y = 0 } = flow.getNode(id)?.position ?? {};
    select({ type: 'agent', id });
    markViewMoved();
    await flow.setCenter(x + AGENT_SIZE.width / 2, y + AGENT_SIZE.height / 2, { zoom: 1 });
    focusNode(id);
  }
  const adder = (key: string, name: string, words?: string): Command => ({
    id: `add:${key}`,
    label: `Add ${name}`,
    group: 'Add an agent',
    Icon: Plus,
    words,
    run: () => addPreset(key),
  });

  const editing: Command[] = [
    ...useSelectionCommands(),
    {
      id: 'add-note',
      label: 'Add a note',
      group: 'Canvas',
      Icon: StickyNote,
      keys: ['N'],
      onCanvas: true,
      words: 'sticky comment',
      run: addNoteInView,
    },
    ...PRESETS.map((preset) => adder(preset.id, presetName(preset))),
    ...own.map((agent) => adder(ownKey(agent), `your ${nameOf(agent)}`, 'library')),
    ...agents.map((agent): Command => ({
      id: `agent:${agent.id}`,
      label: nameOf(agent),
      group: 'Go to an agent',
      Icon: Bot,
      words: agent.id,
      run: () => goTo(agent.id),
    })),
  ];
  useCommands([
    ...editing.map((command) => (replaying ? { ...command, disabled: true } : command)),
    {
      id: 'focus-canvas',
      label: 'Go to the canvas',
      group: 'Panes',
      Icon: Workflow,
      keys: ['Mod+E'],
      words: 'focus',
      run: focusCanvas,
    },
  ]);
  return null;
}
