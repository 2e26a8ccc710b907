// The entry of an agent process.
import type { Ticket } from '../protocol/bus';
import { AgentProcess } from './agent-process';

let agent: AgentProcess | undefined;

function leave(): void {
  setTimeout(() => process.exit(), 1000);
  void Promise.resolve(agent?.close()).finally(() => process.exit());
}

// The channel closes however the engine ends, so no agent outlives it.
if (!process.connected) process.exit();
process.once('disconnect', leave);
process.once('SIGTERM', leave);
process.once('message', (ticket: Ticket) => {
  agent = new AgentProcess(ticket, import.meta.dirname);
});
