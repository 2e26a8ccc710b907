// The lines that a registry and its agents write to their terminals.
import pLimit from 'p-limit';
import { isRequest, isSuccess, textOf } from '../../../domain/messages';
import { eventsOf } from '../../../domain/run-feed';
import type { Api } from '../../../protocol/api';
import type { AgentStatus } from '../../../protocol/frames/registry';
import type { Presence } from '../../../protocol/frames/wire';
import { type Message, USER } from '../../../protocol/hiacp';
import { oneLine, tell } from '../output';

const WIDTH = 200;

export function log(text: string, width = WIDTH): void {
  tell(`${new Date().toTimeString().slice(0, 8)}  ${oneLine(text, width)}`);
}

/** For Muster's own words, which must not be cut short. */
export const say = (text: string): void => log(text, 2000);

export function logMessage(message: Message): void {
  if (message.performative === 'ACCEPT') return;
  const [from, to] = [message.sender_id, message.receiver_id].map((id) => (id === USER ? 'You' : id));
  const reply = message.in_reply_to === undefined ? 'says' : 'answers';
  const verb = isRequest(message) ? 'asks' : isSuccess(message) ? reply : message.performative.toLowerCase();
  log(`${from} → ${to} (${verb}): ${textOf(message)}`);
}

export function describeAgent({ agent_id, name, skills }: Omit<Presence, 'status'>): string {
  return `${agent_id}${name === agent_id ? '' : ` (${name})`}${skills.length > 0 ? `, with ${skills.join(', ')}` : ''}`;
}

/** A function that logs what has changed for an agent, given how it stands now. */
export function presenceLog(): (presence: Presence) => void {
  const known = new Map<string, AgentStatus>();
  return (presence) => {
    const { agent_id, status } = presence;
    const before = known.get(agent_id);
    if (status === before || (before === undefined && status !== 'online')) return;
    known.set(agent_id, status);
    if (status === 'unresponsive') log(`${agent_id} does not answer. Its tasks wait for it.`);
    else if (status !== 'online') log(`${agent_id} is offline.`);
    else if (before === 'unresponsive') log(`${agent_id} is back.`);
    else log(`Registered: ${describeAgent(presence)}`);
  };
}

/** Logs who joins the team, and every message of the runs that go on in it. The result ends that. */
export function logTeam(api: Api, team_path: string): () => void {
  const since = Date.now();
  const logPresence = presenceLog();
  const lastRead = new Map<string, number>();
  const queue = pLimit(1);

  async function readRegistry(): Promise<void> {
    for (const { capabilities, replica, parent, ...entry } of await api.call('registry.list', { team_path }))
      if (replica === 0 && !parent)
        logPresence({ ...entry, skills: capabilities.slice(1).map(({ name }) => name) });
  }

  async function readRun(run_id: string): Promise<void> {
    for await (const event of eventsOf(api, run_id, lastRead.get(run_id))) {
      lastRead.set(run_id, event.seq);
      if (event.at < since) continue;
      if (event.type === 'message') logMessage(event.message);
      if (event.type === 'warning') log(event.problem.message);
      if (event.type === 'approval_requested') {
        const { agent_id, skill } = event.approval;
        say(`${agent_id} waits for your approval of ${skill}. To see it: muster approvals`);
      }
    }
  }

  // What cannot be read now is read at the next notice.
  const inTurn = (read: () => Promise<void>): void => void queue(read).catch(() => undefined);
  inTurn(readRegistry);
  return api.subscribe((notice) => {
    if (notice.type === 'registry' && notice.team_path === team_path) inTurn(readRegistry);
    if (notice.type === 'run' && notice.run.team_path === team_path) inTurn(() => readRun(notice.run.run_id));
  });
}
