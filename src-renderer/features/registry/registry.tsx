import { Radar, Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { describeMoney } from '@domain/money';
import type { Capability, RegistryEntry, SearchResult } from '@protocol/frames/registry';
import { useCall } from '../../bridge/use-call';
import { useRegistry } from '../../entities/team/registry';
import { useTeam, useTeamPath } from '../../entities/team/store';
import { AgentTag } from '../../ui/looks/agent';
import { PROCESS_LOOKS, Status } from '../../ui/looks/phase';
import { Empty, Failure, Loading } from '../../ui/states';
import { TableHead } from '../../ui/table-head';
import { counted } from '../../ui/text/format';
import './registry.css';

const METHODS: Record<SearchResult['method'], string> = {
  exact: "Matched by a skill's exact name",
  semantic: 'Ranked by meaning',
  lexical: 'Ranked by words',
};

const REMOTES = { standalone: 'In a terminal', invited: 'Elsewhere' };

type Listed = Pick<RegistryEntry, 'agent_id' | 'name' | 'capabilities' | 'payment_address'>;

const describe = ({ name, description }: Capability): string => description || name;

interface TableProps<Entry> {
  entries: Entry[];
  /** The narrow columns between an agent's name and its capabilities. */
  columns: Record<string, (entry: Entry) => ReactElement | string>;
}

function Table<Entry extends Listed>({ entries, columns }: TableProps<Entry>): ReactElement {
  const agents = useTeam(({ team }) => team.agents);
  const prices = new Map(
    agents.flatMap(({ id, price }) => (price?.amount ? [[id, describeMoney(price)]] : [])),
  );
  return (
    <table className="data-table registry">
      <TableHead
        columns={[
          'Agent',
          ...Object.keys(columns),
          ...(prices.size > 0 ? ['Price'] : []),
          'Capabilities',
          'Payment address',
        ]}
      />
      <tbody>
        {entries.map((entry, index) => (
          <tr key={index}>
            <td aria-label={entry.name}>
              <AgentTag
                agent={
                  agents.find(({ id }) => id === entry.agent_id) ?? { id: entry.agent_id, name: entry.name }
                }
              />
            </td>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading}>{cell(entry)}</td>
            ))}
            {prices.size > 0 && <td>{prices.get(entry.agent_id) ?? '–'}</td>}
            <td
              title={entry.capabilities.map(({ name, description }) => `${name}: ${description}`).join('\n')}
            >
              {entry.capabilities.map(describe).join(' · ')}
            </td>
            <td title={entry.payment_address}>{entry.payment_address ?? '–'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Everyone(): ReactElement {
  const { value: entries, problem } = useRegistry();
  if (problem) return <Failure Icon={Radar} title="The registry cannot be read" problem={problem} />;
  if (!entries) return <Loading />;
  if (entries.length === 0)
    return (
      <Empty
        Icon={Radar}
        title="Nobody is online"
        text="Each agent registers here when its process starts."
      />
    );
  return (
    <Table
      entries={entries}
      columns={{
        Status: ({ status }) => <Status {...PROCESS_LOOKS[status]} />,
        Load: ({ load }) => counted(load, 'task'),
        Process: ({ pid, remote, restarts }) =>
          [pid ?? (remote && REMOTES[remote]), restarts > 0 && counted(restarts, 'restart')]
            .filter(Boolean)
            .join(', '),
      }}
    />
  );
}

function Found({ query }: { query: string }): ReactElement {
  const { value: result, problem } = useCall('registry.search', {
    team_path: useTeamPath(),
    capability_name: query,
  });
  if (problem) return <Failure Icon={Search} title="The search failed" problem={problem} />;
  if (!result) return <Loading />;
  const method = `${METHODS[result.method]}. ${result.note ?? ''}`;
  if (result.agents.length === 0) return <Empty Icon={Search} title="No agent matches" text={method} />;
  return (
    <>
      <Table entries={result.agents} columns={{ Score: ({ score }) => score.toFixed(2) }} />
      <p className="registry-method faint">{method}</p>
    </>
  );
}

export function Registry(): ReactElement {
  const [query, setQuery] = useState('');
  return (
    <div className="pane">
      <label className="registry-search row">
        <Search className="faint" />
        <input
          type="search"
          className="grow"
          aria-label="Search the registry"
          placeholder="Find an agent by what it can do, then press Enter"
          onChange={({ target }) => target.value === '' && setQuery('')}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && setQuery(currentTarget.value.trim())}
        />
      </label>
      <div className="pane-body">{query ? <Found query={query} /> : <Everyone />}</div>
    </div>
  );
}
