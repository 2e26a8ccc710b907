// The configuration that lets a coding assistant direct the user's teams.
import { type ReactElement, useState } from 'react';
import { MCP_CLIENTS, MCP_PORT, type McpClient, clientConfig } from '@domain/mcp-setup';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { useTeam } from '../../entities/team/store';
import { CopyButton } from '../../ui/controls/button';
import { SelectField } from '../../ui/controls/fields';
import { ConfirmButton } from '../../ui/overlays/dialog';
import { orToast, toast } from '../../ui/overlays/toasts';
import { Pending } from '../../ui/states';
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

interface SnippetProps {
  label: string;
  caption: string;
  /** What is copied. */
  text: string;
  shown?: string;
}

function Snippet({ label, caption, text, shown = text }: SnippetProps): ReactElement {
  return (
    <figure className="mcp-config inset" aria-label={label}>
      <figcaption className="row">
        <span className="grow clip">{caption}</span>
        <CopyButton label={`Copy ${label.toLowerCase()}`} text={() => text} />
      </figcaption>
      <pre>{shown}</pre>
    </figure>
  );
}

function Config({ client, ...texts }: { client: McpClient; shown?: string; text: string }): ReactElement {
  return <Snippet label="Configuration" caption={`Add this to ${MCP_CLIENTS[client].file}`} {...texts} />;
}

function OverStdio({ client, team_path }: Choice): ReactElement {
  const { value, problem } = useCall('mcp.launch', { team_path });
  if (!value) return <Pending problem={problem} />;
  return <Config client={client} text={clientConfig(client, value)} />;
}

function OverHttp({ client, team_path }: Choice): ReactElement {
  const { value, problem } = useCall('mcp.token', {});
  const { value: command } = useCall('mcp.command', { team_path });
  const [renewed, setRenewed] = useState<string>();

  if (!value || !command) return <Pending problem={problem} />;
  const configWith = (token: string): string => clientConfig(client, { port: MCP_PORT, token });

  async function renew(): Promise<void> {
    setRenewed(await api.call('mcp.token', { renew: true }));
    toast({ text: 'The token is new. Copy the configuration again.' });
  }

  return (
    <>
      <Snippet label="Command" caption="Keep this running in a terminal" text={command} />
      <Config client={client} shown={configWith(HIDDEN_TOKEN)} text={configWith(renewed ?? value)} />
      <div className="row">
        <p className="field-note grow">The copy holds the token. Keep it out of version control.</p>
        <ConfirmButton
          label="Replace token…"
          title="Replace the token?"
          description="Every client that has the present one is refused from now on."
          verb="Replace"
          run={() => void orToast(renew())}
        />
      </div>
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
