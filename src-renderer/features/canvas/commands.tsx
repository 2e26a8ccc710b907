// What can be done to the team on the canvas, as commands.
import { useReactFlow } from '@xyflow/react';
import { Bot, Plus, StickyNote, Workflow } from 'lucide-react';
import { nameOf } from '@domain/team/agents';
import { type Command, useCommands } from '../../state/commands';
import { insertFragment } from '../../state/fragments';
import { AGENT_SIZE, type Point, snapped } from '../../state/layout';
import { ownKey, useOwnAgents } from '../../state/own-agents';
import { PRESETS, presetName } from '../../state/presets';
import { select, selectNodes, useSelection } from '../../state/selection';
import { editTeam, useTeam } from '../../state/team';
import { addPreset } from '../../state/team-actions';
import { useSelectionCommands } from './selection-commands';
import { focusCanvas, focusNode, steer, useCanvas } from './store';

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
    const {
      x = 0,
      y = 0,
      width = 0,
      height = 0,
    } = document.querySelector('.canvas')?.getBoundingClientRect() ?? {};
    const centre = flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 });
    addNote({ x: centre.x - AGENT_SIZE.width / 2, y: centre.y - AGENT_SIZE.height / 2 });
  }
  async function goTo(id: string): Promise<void> {
    const { x = 0, y = 0 } = flow.getNode(id)?.position ?? {};
    select({ type: 'agent', id });
    steer();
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
