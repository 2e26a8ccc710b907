// What can be done to the team on the canvas, as commands.
import { nameOf } from '@protocol/team';
import { useReactFlow } from '@xyflow/react';
import {
  BookmarkPlus,
  Bot,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Crown,
  Plus,
  Scissors,
  Spline,
  SquareDashedMousePointer,
  StickyNote,
  Trash,
  UserPlus,
  Workflow,
} from 'lucide-react';
import { useEffect } from 'react';
import { copy, duplicate, paste, useCopied } from '../../state/clipboard';
import { type Command, useCommands } from '../../state/commands';
import { insertFragment, removeNodes } from '../../state/fragments';
import { AGENT_SIZE, type Point, snapped } from '../../state/layout';
import { showAdding, urlIn } from '../../state/outside';
import { ownKey, saveOwnAgents, useOwnAgents } from '../../state/own-agents';
import { PRESETS, presetName } from '../../state/presets';
import { type Nodes, nodesIn, select, selectNodes, useSelection } from '../../state/selection';
import { editTeam, useTeam } from '../../state/team';
import { addPreset, deleteSelected, makeLead } from '../../state/team-actions';
import { attempt } from '../../state/toasts';
import { isDialogOpen, isText } from '../../ui/keys';
import { below, focusCanvas, focusNode, nodeElement, openMenu, steer, useCanvas } from './store';

const isEmpty = ({ agents, notes }: Nodes): boolean => agents.length + notes.length === 0;

export function addNote(near: Point): void {
  const index = useTeam.getState().team.sticky_notes?.length ?? 0;
  editTeam((team) =>
    insertFragment(team, { agents: [], edges: [], sticky_notes: [{ text: '', position: snapped(near) }] }),
  );
  selectNodes({ agents: [], notes: [index] });
  useCanvas.setState({ writing: index });
}

function cutOut(nodes: Nodes): void {
  select(null);
  editTeam((team) => removeNodes(team, nodes));
  focusCanvas();
}

/** Text that is being edited, or is selected outside the canvas, has the first claim to the clipboard. */
function onClipboard(event: ClipboardEvent): void {
  const { selected, replay, traceMaximised } = useSelection.getState();
  const { type, clipboardData } = event;
  const { activeElement } = document;
  if (!clipboardData || replay || traceMaximised || isText(activeElement) || isDialogOpen()) return;
  if (type === 'paste') {
    if (clipboardData.files.length > 0) return;
    event.preventDefault();
    const text = clipboardData.getData('text/plain');
    const url = urlIn(text);
    if (url) return showAdding({ what: 'agent', url });
    return void attempt((async () => paste(text))().then(focusCanvas));
  }
  const nodes = nodesIn(selected);
  if (isEmpty(nodes) || (!activeElement?.closest('.canvas') && String(getSelection()) !== '')) return;
  event.preventDefault();
  clipboardData.setData('text/plain', copy(nodes));
  if (type === 'cut') cutOut(nodes);
}

function useSelectionCommands(): Command[] {
  const team = useTeam((store) => store.team);
  const selected = useSelection((store) => store.selected);
  const copied = useCopied(({ text }) => text);
  const nodes = nodesIn(selected);
  const none = isEmpty(nodes);
  const agentId = selected?.type === 'agent' ? selected.id : undefined;
  const toClipboard = (): Promise<void> => navigator.clipboard.writeText(copy(nodes));

  function selectAll(): void {
    selectNodes({ agents: team.agents.map(({ id }) => id), notes: [...(team.sticky_notes ?? []).keys()] });
    focusCanvas();
  }
  function remove(): void {
    if (selected) deleteSelected(selected);
    focusCanvas();
  }
  function chooseKind(): void {
    const label = document.querySelector('.line-label[data-state="selected"]');
    if (label && selected?.type === 'edge') openMenu({ ...selected, at: below(label) });
  }

  function offerTeammate(): void {
    const box = agentId && nodeElement(agentId)?.getBoundingClientRect();
    if (!box) return;
    const at = { x: box.right + 32, y: box.top + box.height / 2 };
    // A menu that this was chosen from closes first.
    setTimeout(() => openMenu({ type: 'add', from: agentId, beside: true, at }));
  }

  const group = 'Selection';
  return [
    {
      id: 'cut',
      label: 'Cut',
      group,
      Icon: Scissors,
      keys: ['Mod+X'],
      role: 'cut',
      disabled: none,
      run: () => toClipboard().then(() => cutOut(nodes)),
    },
    {
      id: 'copy',
      label: 'Copy',
      group,
      Icon: Copy,
      keys: ['Mod+C'],
      role: 'copy',
      disabled: none,
      run: toClipboard,
    },
    {
      id: 'paste',
      label: 'Paste',
      group,
      Icon: ClipboardPaste,
      keys: ['Mod+V'],
      role: 'paste',
      disabled: !copied,
      run: () => paste(copied ?? ''),
    },
    {
      id: 'duplicate',
      label: 'Duplicate',
      group,
      Icon: CopyPlus,
      keys: ['Mod+D'],
      onCanvas: true,
      disabled: none,
      run: () => duplicate(nodes),
    },
    {
      id: 'delete',
      label: 'Delete',
      group,
      Icon: Trash,
      keys: ['Delete', 'Backspace'],
      onCanvas: true,
      words: 'remove',
      disabled: !selected,
      run: remove,
    },
    {
      id: 'select-all',
      label: 'Select all',
      group,
      Icon: SquareDashedMousePointer,
      keys: ['Mod+A'],
      role: 'selectAll',
      onCanvas: true,
      run: selectAll,
    },
    {
      id: 'add-teammate',
      label: 'Add a teammate…',
      group,
      Icon: UserPlus,
      keys: ['T'],
      onCanvas: true,
      words: 'agent edge',
      disabled: !agentId,
      run: offerTeammate,
    },
    {
      id: 'make-lead',
      label: 'Make lead',
      group,
      Icon: Crown,
      disabled: !agentId || agentId === team.lead,
      run: () => agentId && makeLead(agentId),
    },
    {
      id: 'save-agent',
      label: 'Save to your agents',
      group,
      Icon: BookmarkPlus,
      words: 'library',
      disabled: nodes.agents.length === 0,
      run: () => saveOwnAgents(nodes.agents),
    },
    {
      id: 'edge-kind',
      label: "Change the edge's kind…",
      group,
      Icon: Spline,
      keys: ['K'],
      onCanvas: true,
      disabled: selected?.type !== 'edge',
      run: chooseKind,
    },
  ];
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

  useEffect(() => {
    const done = new AbortController();
    for (const type of ['cut', 'copy', 'paste'] as const) document.addEventListener(type, onClipboard, done);
    return () => done.abort();
  }, []);
  return null;
}
