// The configuration that lets a coding assistant direct the user's teams.
import { type ReactElement, useState } from 'react';
import { MCP_CLIENTS, MCP_PORT, type McpClient, clientConfig } from '@domain/mcp-setup';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { useTeam } from '../../state/team';
import { attempt, toast } from '../../state/toasts';
import { Button, CopyButton } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { SelectField } from '../../ui/fields';
import { Callout, Loading } from '../../ui/states';
import './mcp.css';

const CLIENTS = Object.entries(MCP_CLIENTS).map(([id, { name }]) => [id as McpClient, name] as const);
const TRANSPORTS = [
  ['stdio', 'Started by the client'],
  ['http', 'HTTP, with a token'],
] as const;
const HIDDEN_TOKEN = '•'.repeat(16);

interface Choice {
  client: McpClient;
  team_path: string | undefined;
}

function Config({ client, shown, text }: { client: McpClient; shown: string; text: string }): ReactElement {
  return (
    <figure className="mcp-config" aria-label="Configuration">
      <figcaption className="row">
        <span className="grow clip">Add this to {MCP_CLIENTS[client].file}</span>
        <CopyButton label="Copy configuration" text={() => text} />
      </figcaption>
      <pre>{shown}</pre>
    </figure>
  );
}

function OverStdio({ client, team_path }: Choice): ReactElement {
  const { value, problem } = useCall('mcp.launch', { team_path });
  if (problem) return <Callout {...problem} />;
  if (!value) return <Loading />;
  const text = clientConfig(client, value);
  return <Config client={client} shown={text} text={text} />;
}

function OverHttp({ client, team_path }: Choice): ReactElement {
  const { value, problem } = useCall('mcp.token', {});
  const { value: command } = useCall('mcp.command', { team_path });
  const [renewed, setRenewed] = useState<string>();
  const [asking, setAsking] = useState(false);
  if (problem) return <Callout {...problem} />;
  if (!value || !command) return <Loading />;
  const configWith = (token: string): string => clientConfig(client, { port: MCP_PORT, token });

  async function renew(): Promise<void> {
    setRenewed(await api.call('mcp.token', { renew: true }));
    toast({ text: 'The token is new. Copy the configuration again.' });
  }

  return (
    <>
      <figure className="mcp-config" aria-label="Command">
        <figcaption className="row">
          <span className="grow clip">Keep this running in a terminal</span>
          <CopyButton label="Copy command" text={() => command} />
        </figcaption>
        <pre>{command}</pre>
      </figure>
      <Config client={client} shown={configWith(HIDDEN_TOKEN)} text={configWith(renewed ?? value)} />
      <div className="row">
        <p className="field-note grow">The copy holds the token. Keep it out of version control.</p>
        <Button onClick={() => setAsking(true)}>Replace token…</Button>
      </div>
      {asking && (
        <Dialog
          title="Replace the token?"
          description="Every client that has the present one is refused from now on."
          action={{ label: 'Replace', danger: true, run: () => void attempt(renew()) }}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export function McpSetup(): ReactElement {
  // Naming a team to the server trusts it, so one that is not trusted cannot be chosen.
  const open = useTeam(({ file }) => (file?.trusted ? file.path : undefined));
  const name = useTeam(({ team }) => team.name);
  const [client, setClient] = useState<McpClient>('claude-code');
  const [transport, setTransport] = useState<'stdio' | 'http'>('stdio');
  const [team_path, setTeamPath] = useState<string>();
  const Part = transport === 'http' ? OverHttp : OverStdio;
  return (
    <>
      <p className="faint">
        Let a coding assistant direct your teams. It can read their chats and answer their approvals. Its runs
        show here, where you can answer and stop them too.
      </p>
      <div className="mcp-choices">
        <SelectField
          label="Client"
          options={CLIENTS}
          value={client}
          onChange={(one) => one && setClient(one)}
        />
        <SelectField
          label="Connection"
          options={TRANSPORTS}
          value={transport}
          onChange={(one) => one && setTransport(one)}
        />
        <SelectField
          label="Teams"
          placeholder="All trusted teams"
          options={open ? [[open, `Only ${name}`]] : []}
          value={team_path}
          onChange={setTeamPath}
        />
      </div>
      <Part client={client} team_path={team_path} />
    </>
  );
}
