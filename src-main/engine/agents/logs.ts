import type { LogLine } from '../../protocol/frames/registry';

const LINES_KEPT = 500;

/** Each agent's latest log lines. They are kept in memory, for as long as the host runs. */
export class AgentLogs {
  private readonly lines = new Map<string, LogLine[]>();

  add(team: string, agentId: string, line: LogLine): void {
    const lines = this.of(team, agentId);
    if (lines.push(line) > LINES_KEPT) lines.shift();
    this.lines.set(JSON.stringify([team, agentId]), lines);
  }

  of(team: string, agentId: string): LogLine[] {
    return this.lines.get(JSON.stringify([team, agentId])) ?? [];
  }
}
