// The open chat: its runs, and the message being written.
import { create } from 'zustand';
import { isBatchChat } from '@domain/batches';
import { isCheckChat } from '@domain/checks';
import { toProblem } from '@domain/problem';
import type { Input } from '@protocol/api';
import type { RunSummary } from '@protocol/events/events';
import type { Problem } from '@protocol/problem';
import { api } from '../../bridge/api';
import { orToast, toast } from '../../ui/overlays/toasts';
import { forgetRuns, refreshRun } from '../run/store';
import { changeSettings } from '../settings/store';
import { teamPath, useTeamPath } from '../team/store';
import { chooseRun, leaveHome, useSelection } from '../window/selection';
import { type Draft, adoptSharedDraft, changeDraft, draftOf, dropDraft, useDraftOf } from './drafts';

interface ChatStore {
  /** Null for a chat in which nothing has been said. */
  chatId: string | null;
  /** Oldest first. */
  runs: RunSummary[];
  loading: boolean;
  sending: boolean;
  /** Why the chat could not be read, or the last message not sent. */
  problem: Problem | null;
  /** Rises whenever the message box should take the focus. */
  focusCount: number;
}

export const useChat = create<ChatStore>(() => ({
  chatId: null,
  runs: [],
  loading: false,
  sending: false,
  problem: null,
  focusCount: 0,
}));

/** Names the open chat, or the team for a chat that has not begun. */
export const chatKey = (): string => useChat.getState().chatId ?? teamPath();

export function useChatKey(): string {
  const path = useTeamPath();
  return useChat(({ chatId }) => chatId) ?? path;
}

export const useDraft = (): Draft => useDraftOf(useChatKey());

/** The run that the timeline and the canvas show. */
export function useShownRun(): RunSummary | undefined {
  const chosen = useSelection(({ runId }) => runId);
  return useChat(({ runs }) => runs.find(({ run_id }) => run_id === chosen) ?? runs.at(-1));
}

export const runningIn = ({ runs }: ChatStore): RunSummary | undefined =>
  runs.findLast(({ status }) => status === 'running');

export function setDraft(text: string): void {
  changeDraft(chatKey(), { text });
  focusMessage();
}

export function focusMessage(): void {
  useChat.setState(({ focusCount }) => ({ focusCount: focusCount + 1 }));
}

export function talkTo(to: string): void {
  changeDraft(chatKey(), { to });
  focusMessage();
}

/** By summary: the last event that it is known to hold for. */
const heardUpTo = new WeakMap<RunSummary, number>();
const withoutSeq = (run: RunSummary): string => JSON.stringify({ ...run, last_seq: 0 });

/**
 * Answers and notices can overtake each other, so an older summary never replaces a newer one. Nor does one that only
 * counts more events, or a busy run would redraw the whole window at each notice.
 */
export function keepRuns(incoming: RunSummary[]): void {
  const runs = new Map(useChat.getState().runs.map((run) => [run.run_id, run]));
  let changed = false;
  for (const run of incoming) {
    const known = runs.get(run.run_id);
    if (known && run.last_seq < (heardUpTo.get(known) ?? 0)) continue;
    const kept = known && withoutSeq(known) === withoutSeq(run) ? known : run;
    heardUpTo.set(kept, run.last_seq);
    runs.set(run.run_id, kept);
    changed ||= kept !== known;
  }
  if (changed) useChat.setState({ runs: [...runs.values()].toSorted((a, b) => a.started_at - b.started_at) });
}

/** Takes deleted runs out of the open chat. A chat that has none left gives way to a new one. */
export function dropRuns(gone: string[]): void {
  const before = useChat.getState().runs;
  const runs = before.filter(({ run_id }) => !gone.includes(run_id));
  if (runs.length === before.length) return;
  useSelection.setState(({ runId, picked, replay }) => ({
    runId: gone.includes(runId ?? '') ? null : runId,
    picked: gone.includes(picked?.runId ?? '') ? null : picked,
    replay: gone.includes(replay?.runId ?? '') ? null : replay,
  }));
  if (runs.length > 0) useChat.setState({ runs });
  else {
    dropDraft(chatKey());
    void openChat(null);
  }
}

export async function reloadChat(): Promise<void> {
  const { chatId, runs: shown } = useChat.getState();
  if (!chatId) return;
  const isOpen = (): boolean => useChat.getState().chatId === chatId;
  try {
    const runs = await api.call('run.list', { chat_id: chatId, limit: Number.MAX_SAFE_INTEGER });
    if (isOpen()) keepRuns(runs);
    for (const { run_id } of runs) refreshRun(run_id);
    const listed = new Set(runs.map(({ run_id }) => run_id));
    dropRuns(shown.map(({ run_id }) => run_id).filter((id) => !listed.has(id)));
  } catch (error) {
    if (isOpen()) useChat.setState({ problem: toProblem(error) });
  }
  if (isOpen()) useChat.setState({ loading: false });
}

export async function openChat(chatId: string | null): Promise<void> {
  useChat.setState({ chatId, runs: [], loading: chatId !== null, problem: null });
  adoptSharedDraft(chatKey());
  chooseRun(null);
  forgetRuns();
  void changeSettings({ last_chat: chatId });
  await reloadChat();
}

/** Opens the given chat if it is this team's, and else the team's newest. */
export async function restoreChat(wanted?: string | null): Promise<void> {
  useChat.setState({ chatId: null, runs: [], loading: true });
  const team_path = teamPath();
  const [[own], [newest]] = await Promise.all([
    wanted ? api.call('chat.list', { team_path, chat_id: wanted }) : [],
    api.call('chat.list', { team_path, limit: 1 }),
  ]);
  await openChat((own ?? newest)?.chat_id ?? null);
}

const announced = new Set<string>();

/**
 * A run that starts elsewhere, such as from the CLI, opens in an unused chat, and is otherwise offered. A user
 * who is watching an MCP client's finished run is taken to that client's next chat.
 * `openTeam` leads to a client's run in another team.
 */
export function takeRun(run: RunSummary, openTeam: (path: string, chatId: string) => Promise<void>): void {
  const { chatId, sending, loading, runs } = useChat.getState();
  const isNew = run.status === 'running' && !announced.has(run.run_id);
  if (run.status === 'running') announced.add(run.run_id);
  else announced.delete(run.run_id);
  if (run.chat_id === chatId) return keepRuns([run]);
  const isOpenTeam = (): boolean => run.team_path === teamPath();
  const isUnlisted = run.started_by || isCheckChat(run.chat_id) || isBatchChat(run.chat_id);
  if (!isNew || sending || isUnlisted || !(isOpenTeam() || run.mcp_client)) return;
  const show = (): void =>
    void orToast(isOpenTeam() ? openChat(run.chat_id) : openTeam(run.team_path, run.chat_id));
  const last = runs.at(-1);
  const watches =
    run.mcp_client && last?.mcp_client && last.ended_at !== null && !useSelection.getState().replay;
  if (isOpenTeam() && (chatId === null || watches) && draftOf(chatKey()).text === '' && !loading)
    return show();
  const text = run.mcp_client
    ? `${run.mcp_client} is running ${run.team_name}, over MCP.`
    : 'A run is going on in another chat.';
  toast({ text, action: { label: 'Show', run: () => (leaveHome(), show()) } });
}

/** While the work lasts, a run that begins is not announced as one that began elsewhere. */
export async function whileSending<Value>(work: () => Promise<Value>): Promise<Value> {
  useChat.setState({ sending: true });
  return work().finally(() => useChat.setState({ sending: false }));
}

/** Makes a fork and opens its chat. `onMade` comes between the two. */
export function openFork(fork: Input<'run.fork'>, onMade?: () => void): Promise<void> {
  return whileSending(async () => {
    const { chat_id } = await api.call('run.fork', fork);
    onMade?.();
    await openChat(chat_id);
  });
}
