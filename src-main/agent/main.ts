// The entry of an agent process.
import { setFlagsFromString } from 'node:v8';
import type { Ticket } from '../protocol/frames/agent';
import { AgentProcess } from './agent-process';

// undici's HTTP parser is WebAssembly. Optimising it takes as much processor time as the agent's whole start.
setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');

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
