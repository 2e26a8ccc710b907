// Copy, paste and duplicate for the canvas. The system's clipboard carries a part from one team to another.
import { create } from 'zustand';
import {
  type Fragment,
  fragmentOf,
  insertFragment,
  readFragment,
  textOfFragment,
  withFullTeamPath,
  withPlainDefaults,
  withRelativeTeamPath,
  withoutServers,
} from '../../../entities/team/fragments';
import { editTeam, teamPath, useTeam } from '../../../entities/team/store';
import { type Nodes, selectNodes } from '../../../entities/window/selection';
import { toast } from '../../../ui/overlays/toasts';
import { counted } from '../../../ui/text/format';

/** What this window copied last, and whether that was from a trusted team. */
export const useCopied = create<{ text?: string; trusted?: boolean }>(() => ({}));

function insert(fragment: Fragment): void {
  const before = useTeam.getState().team;
  const after = insertFragment(before, {
    ...fragment,
    agents: fragment.agents.map((one) => withRelativeTeamPath(one, teamPath())),
  });
  editTeam(() => after);
  selectNodes({
    agents: after.agents.slice(before.agents.length).map(({ id }) => id),
    notes: [...(after.sticky_notes ?? []).keys()].slice(before.sticky_notes?.length ?? 0),
  });
}

export function duplicate(nodes: Nodes): void {
  insert(fragmentOf(useTeam.getState().team, nodes));
}

/** Gives the text for the clipboard. */
export function copy(nodes: Nodes): string {
  const { team, file } = useTeam.getState();
  const part = fragmentOf(team, nodes);
  const text = textOfFragment({
    ...part,
    agents: part.agents.map((one) => withFullTeamPath(one, teamPath())),
  });
  useCopied.setState({ text, trusted: file?.trusted });
  return text;
}

/** A trusted team calls its servers at once, so a paste from elsewhere may name none. */
export function paste(text: string): void {
  const fragment = readFragment(text);
  const copied = useCopied.getState();
  // Windows gives the text back with other line ends.
  const isKnown = copied.trusted && copied.text === text.replaceAll('\r\n', '\n');
  if (isKnown || !useTeam.getState().file?.trusted) return insert(fragment);
  const agents = fragment.agents.map(withoutServers);
  insert({ ...fragment, agents, inputs: withPlainDefaults(fragment.inputs) });
  const changed = agents.filter((agent, at) => JSON.stringify(agent) !== JSON.stringify(fragment.agents[at]));
  if (changed.length > 0)
    toast({
      text: `The paste is not from a trusted team, so ${counted(changed.length, 'agent')} came without model servers, keys and skill settings.`,
    });
}

/** The one web address in what was dropped or pasted, if that is all it holds. */
export function urlIn(text: string): string | undefined {
  const [line = '', other] = text.split(/\r?\n/).filter((one) => one.trim() && !one.startsWith('#'));
  return other === undefined && /^https?:\/\/\S+$/i.test(line.trim()) ? line.trim() : undefined;
}
