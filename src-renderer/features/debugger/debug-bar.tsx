import { Pause, Play, StepForward } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { Breakpoint } from '@protocol/events/debug';
import { runningIn, useChat } from '../../entities/chat/store';
import { onBreakpointsSet, onEdge, toggleBreakpoint } from '../../entities/team/breakpoints';
import { useTeam } from '../../entities/team/store';
import { CommandButton } from '../../entities/window/command-button';
import { useCommands } from '../../entities/window/commands';
import { useSelection } from '../../entities/window/selection';
import { orToast } from '../../ui/overlays/toasts';
import { BreakpointMenu } from './breakpoint-menu';
import { CompareSheet } from './compare-sheet';
import { applyBreakpoints, pause, proceed, step, useDebugged } from './controls';
import { ForkSheet } from './fork-sheet';
import { useDebugger } from './store';
import './debugger.css';

/** The agent or edge that has the focus on the canvas, or else the selected one. */
function placeAt(target: Element): Breakpoint | undefined {
  const { selected } = useSelection.getState();
  const focused = (kind: string): string | null | undefined => target.closest(kind)?.getAttribute('data-id');
  const [agent, edgeId] = [focused('.react-flow__node-agent'), focused('.react-flow__edge')];
  if (agent) return { agent };
  if (!edgeId && selected?.type === 'agent') return { agent: selected.id };
  const index = edgeId ? Number(edgeId) : selected?.type === 'edge' ? selected.index : undefined;
  const edge = index === undefined ? undefined : useTeam.getState().team.edges[index];
  return edge && onEdge(edge);
}

function onBreakpointKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (!(target instanceof Element) || ctrlKey || metaKey || altKey || shiftKey) return;
  if (event.defaultPrevented || target.closest('[role="dialog"]')) return;
  const toggles = key === 'F9' || (key.toLowerCase() === 'b' && target.closest('.canvas'));
  const place = toggles && placeAt(target);
  if (!place || event.repeat) return;
  toggleBreakpoint(place);
  event.preventDefault();
}

function applyToOpenRuns(): void {
  for (const { run_id, ended_at } of useChat.getState().runs)
    if (ended_at === null) void orToast(applyBreakpoints(run_id));
}

/** The debugger's controls and keys, and its sheets. */
export function DebugBar(): ReactElement {
  const debugged = useDebugged();
  const sheet = useDebugger((store) => store.sheet);
  const halted = debugged?.state.isHalted() ?? false;
  const running = useChat(runningIn);
  const pausable = halted ? undefined : running;
  const canContinue = halted || debugged?.state.pace === 'stepping';

  useCommands([
    {
      id: 'debug.pause',
      label: 'Pause',
      group: 'Debugger',
      Icon: Pause,
      keys: ['F6'],
      disabled: !pausable,
      run: () => pausable && pause(pausable),
    },
    {
      id: 'debug.step',
      label: 'Step one message',
      group: 'Debugger',
      Icon: StepForward,
      keys: ['F10'],
      disabled: !debugged,
      run: () => debugged && step(debugged),
    },
    {
      id: 'debug.continue',
      label: 'Continue',
      group: 'Debugger',
      Icon: Play,
      keys: ['F5'],
      disabled: !canContinue,
      run: () => debugged && proceed(debugged),
    },
  ]);

  useEffect(() => {
    window.addEventListener('keydown', onBreakpointKey);
    return () => window.removeEventListener('keydown', onBreakpointKey);
  }, []);
  useEffect(() => onBreakpointsSet(applyToOpenRuns), []);

  return (
    <div role="toolbar" aria-label="Debugger" className="debug-bar row" data-halted={halted}>
      <BreakpointMenu />
      <CommandButton id="debug.pause" />
      <CommandButton id="debug.step" />
      <CommandButton id="debug.continue" />
      {sheet?.type === 'fork' && <ForkSheet runId={sheet.runId} seq={sheet.seq} />}
      {sheet?.type === 'compare' && <CompareSheet a={sheet.a} b={sheet.b} />}
    </div>
  );
}
