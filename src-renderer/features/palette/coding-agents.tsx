import type { ReactElement, ReactNode } from 'react';
import type { Agent } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { useRechecked } from '../../bridge/use-call';
import { OTHER_CODING_AGENT, useInstalled } from '../../entities/team/presets';

async function lookForInstalled(): Promise<void> {
  useInstalled.setState({ agents: await api.call('coding_agent.installed', {}).catch(() => []) });
}

/** The outside coding agents on this machine. It looks again when the user comes back from installing one. */
export function CodingAgents({ cardOf }: { cardOf: (agent: Agent) => ReactNode }): ReactElement {
  useRechecked('installed', lookForInstalled);
  const agents = useInstalled((store) => store.agents);
  return (
    <>
      <h2>Coding agents</h2>
      {agents?.length === 0 && (
        <p className="faint">
          None was found. Muster looks for opencode, Gemini CLI, and the ACP adapters for Claude Code and
          Codex.
        </p>
      )}
      {[...(agents ?? []), OTHER_CODING_AGENT].map(cardOf)}
    </>
  );
}
