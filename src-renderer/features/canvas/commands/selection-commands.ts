// What can be done to the selected agents, notes or edge, by command or through the clipboard.
import {
  BookmarkPlus,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Crown,
  Scissors,
  Spline,
  SquareDashedMousePointer,
  Trash,
  UserPlus,
} from 'lucide-react';
import { useEffect } from 'react';
import { deleteSelected, makeLead } from '../../../entities/team/actions';
import { removeNodes } from '../../../entities/team/fragments';
import { saveOwnAgents } from '../../../entities/team/own-agents';
import { editTeam, useTeam } from '../../../entities/team/store';
import type { Command } from '../../../entities/window/commands';
import { showAdding } from '../../../entities/window/dialogs';
import { type Nodes, nodesIn, select, selectNodes, useSelection } from '../../../entities/window/selection';
import { isDialogOpen, isText } from '../../../ui/controls/keys';
import { orToast } from '../../../ui/overlays/toasts';
import { below, focusCanvas, nodeElement, openMenu } from '../store';
import { copy, duplicate, paste, urlIn, useCopied } from './clipboard';

const isEmpty = ({ agents, notes }: Nodes): boolean => agents.length + notes.length === 0;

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
    return void orToast((async () => paste(text))().then(focusCanvas));
  }
  const nodes = nodesIn(selected);
  if (isEmpty(nodes) || (!activeElement?.closest('.canvas') && String(getSelection()) !== '')) return;
  event.preventDefault();
  clipboardData.setData('text/plain', copy(nodes));
  if (type === 'cut') cutOut(nodes);
}

export function useSelectionCommands(): Command[] {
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

  useEffect(() => {
    const done = new AbortController();
    for (const type of ['cut', 'copy', 'paste'] as const) document.addEventListener(type, onClipboard, done);
    return () => done.abort();
  }, []);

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
      label: 'Change the edge’s kind…',
      group,
      Icon: Spline,
      keys: ['K'],
      onCanvas: true,
      disabled: selected?.type !== 'edge',
      run: chooseKind,
    },
  ];
}
