import { RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { webAddress } from '@domain/addresses';
import { currencyOf, describeMoney } from '@domain/money';
import { toProblem } from '@domain/problem';
import type { Input } from '@protocol/api';
import type { A2aAddress, Profile } from '@protocol/frames/outside';
import type { Agent } from '@protocol/team/team';
import { type Answer, useCall } from '../../../bridge/use-call';
import { checkKeyReference } from '../../../entities/settings/store';
import { patched } from '../../../entities/team/edits';
import { useTeam, useTeamPath } from '../../../entities/team/store';
import { showTeamSection } from '../../../entities/window/selection';
import { Button } from '../../../ui/controls/button';
import { TextField, fieldsOf } from '../../../ui/controls/fields';
import { ProfileFacts } from '../../../ui/looks/profile';
import { Callout, Pending } from '../../../ui/states';
import { MoneyField } from '../money';
import { Section } from '../section';
import { AgentEdges } from './agent-edges';
import { Appearance } from './appearance';
import { MakeLead, NameAndDescription, type NodeProps, NodeTitle, agentFields } from './node-parts';

function checkUrl(text: string): string | undefined {
  try {
    return void webAddress(text);
  } catch (error) {
    return toProblem(error).message;
  }
}

function Found({ value, problem, agent }: Answer<Omit<Profile, 'skills'>> & { agent: Agent }): ReactElement {
  const limit = useTeam(({ team }) => team.spending_limit);
  if (!value) return <Pending problem={problem} />;
  const price = value.price ?? agent.price;
  const fits =
    !price?.amount || (limit && currencyOf(limit) === currencyOf(price) && limit.amount >= price.amount);
  return (
    <>
      <ProfileFacts profile={value} />
      {!fits && (
        <Callout tone="amber" message={`This team's spending limit has no room for ${describeMoney(price)}.`}>
          <Button onClick={() => showTeamSection('Outside agents')}>Set the limit</Button>
        </Callout>
      )}
    </>
  );
}

function Card({ address, agent }: { address: Input<'a2a.card'>; agent: Agent }): ReactElement {
  return <Found {...useCall('a2a.card', address)} agent={agent} />;
}

function Entry({ address, agent }: { address: string; agent: Agent }): ReactElement {
  return <Found {...useCall('directory.find', { team_path: useTeamPath(), address })} agent={agent} />;
}

/** It looks when the node is selected and when asked, and not at each half-typed address. */
function About({ agent }: { agent: Agent }): ReactElement {
  const [{ a2a, stands_for = '', count }, setAsked] = useState({ ...agent, count: 0 });
  if (!useTeam(({ file }) => file?.trusted))
    return <p className="faint">Trust this team to see who answers.</p>;
  return (
    <>
      {a2a ? (
        <Card key={count} address={a2a} agent={agent} />
      ) : (
        <Entry key={count} address={stands_for} agent={agent} />
      )}
      <Button Icon={RefreshCw} onClick={() => setAsked({ ...agent, count: count + 1 })}>
        Look it up again
      </Button>
    </>
  );
}

function Address({ a2a, onChange }: { a2a: A2aAddress; onChange: (a2a: A2aAddress) => void }): ReactElement {
  const field = fieldsOf(a2a, (values) => onChange(patched(a2a, values)));
  return (
    <>
      <TextField label="Address" check={checkUrl} {...field('url')} />
      <TextField label="Key" placeholder="${secret:NAME}" check={checkKeyReference} {...field('api_key')} />
      <TextField
        label="Endpoint"
        placeholder="The same server"
        note="Another server that its card may send tasks to."
        check={(text) => (text.trim() ? checkUrl(text) : undefined)}
        {...field('endpoint')}
      />
    </>
  );
}

/** A node that stands for an A2A agent, or for an agent of another team. */
export function StandInInspector({ team, agent }: NodeProps): ReactElement {
  const { a2a } = agent;
  const field = agentFields(agent);

  return (
    <div className="inspector">
      <div className="inspector-head stack">
        <NodeTitle agent={agent} />
        <About agent={agent} />
        {a2a ? (
          <Address a2a={a2a} onChange={field('a2a').onChange} />
        ) : (
          <TextField
            label="Stands for"
            note="ID@TEAM, or the id of a public agent."
            check={(text) => (text.trim() ? undefined : 'Name an agent.')}
            {...field('stands_for')}
          />
        )}
      </div>
      <Section title="In this team">
        <MakeLead team={team} agent={agent} />
        <NameAndDescription agent={agent} />
        <MoneyField
          label="Agreed price"
          placeholder="None"
          note="For an agent that states none itself. The wallet never pays it more."
          {...field('price')}
        />
      </Section>
      <AgentEdges team={team} agent={agent} />
      <Appearance agent={agent} />
    </div>
  );
}
