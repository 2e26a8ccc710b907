import { KeyRound } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { parseMcpPaste, separateSecrets } from '@domain/secrets/mcp-paste';
import { namesReferredTo } from '@domain/secrets/names';
import type { McpServer } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { useSecrets } from '../../entities/settings/store';
import { syncTeam, useTeam } from '../../entities/team/store';
import { TextBox } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';
import { Callout } from '../../ui/states';
import { revealed } from '../../ui/text/verbatim-text';
import { changeServers } from './servers';

const EXAMPLE = `{
  "mcpServers": {
    "files": {
      "command": "npx",
      "args": ["-y", "@modelcontextprotocol/server-filesystem", "."]
    }
  }
}`;

function describe({ url, command, args }: McpServer): string {
  return revealed([url ?? command, args ?? []].flat().join(' '));
}

export function McpPaste({ onClose }: { onClose: () => void }): ReactElement {
  const [text, setText] = useState('');
  const team = useTeam((state) => state.team);
  const existing = team.mcp_servers ?? {};
  const { value: stored, problem: unreadable } = useSecrets();
  const keyringFault = unreadable ?? stored?.problem;
  const parsed = parseMcpPaste(text);
  const pasted = parsed.ok ? parsed.value : {};
  const staying = Object.entries(existing).filter(([name]) => !Object.hasOwn(pasted, name));
  const taken = [...(stored?.names ?? []), ...namesReferredTo({ ...team, mcp_servers: staying })];
  const { servers, secrets } = separateSecrets(pasted, taken);
  const names = [...secrets.keys()].join(', ');

  async function add(): Promise<void> {
    for (const [name, value] of keyringFault ? [] : secrets) await api.call('secret.set', { name, value });
    changeServers(servers);
    await syncTeam();
  }

  return (
    <Dialog
      title="Add MCP servers"
      description="Paste a server's address, or the JSON from its instructions or another app. Adding a server starts it, outside the sandbox."
      action={{ label: 'Add', disabled: !parsed.ok || !(stored ?? unreadable), run: add }}
      onClose={onClose}
    >
      <TextBox
        multiline
        className="input paste"
        aria-label="Server JSON"
        placeholder={EXAMPLE}
        spellCheck={false}
        value={text}
        onText={setText}
      />
      {!parsed.ok && text.trim() !== '' && <Callout {...parsed.problem} />}
      {Object.entries(servers).map(([name, server]) => (
        <div key={name} className="pasted">
          <h3>
            {name}{' '}
            {Object.hasOwn(existing, name) && <span className="faint">replaces the one of this name</span>}
          </h3>
          <code>{describe(server)}</code>
        </div>
      ))}
      {secrets.size > 0 &&
        (keyringFault ? (
          <Callout
            tone="amber"
            Icon={KeyRound}
            message={keyringFault.message}
            hint={`The keys in this text are not kept. Set them in the environment as ${names}, and start Muster again.`}
          />
        ) : (
          <Callout
            tone="green"
            Icon={KeyRound}
            message="The keys go to your keyring, and not into the team's file."
            hint={`They are stored as ${names}.`}
          />
        ))}
    </Dialog>
  );
}
