import { MessageCircle, RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { webAddress } from '@domain/addresses';
import { currencyOf, describeMoney } from '@domain/money';
import { toProblem } from '@domain/problem';
import type { Input } from '@protocol/api';
import type { A2aAddress, Profile } from '@protocol/frames/outside';
import type { Problem } from '@protocol/problem';
import type { Agent, Team } from '@protocol/team/team';
import { useCall } from '../../bridge/use-call';
import { talkTo } from '../../state/chat';
import { checkKeyReference } from '../../state/models';
import { showTeamSection } from '../../state/outside';
import { editTeam, useTeam, useTeamPath } from '../../state/team';
import { changeAgent, patched } from '../../state/team-edits';
import { Button, IconButton } from '../../ui/button';
import { TextField } from '../../ui/fields';
import { ProfileFacts } from '../../ui/profile';
import { Callout, Loading } from '../../ui/states';
import { AgentEdges } from './agent-edges';
import { Appearance } from './appearance';
import { MoneyField } from './money';
import { MakeLead, NameAndDescription, NodeTitle } from './node-parts';
import { Section } from './section';

interface Answer {
  value?: Omit<Profile, 'skills'>;
  problem?: Problem;
}

function checkUrl(text: string): string | undefined {
  try {
    return void webAddress(text);
  } catch (error) {
    return toProblem(error).message;
  }
}

function Found({ value, problem, agent }: Answer & { agent: Agent }): ReactElement {
  const limit = useTeam(({ team }) => team.spending_limit);
  if (problem) return <Callout {...problem} />;
  if (!value) return <Loading />;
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
  const change = (values: Partial<A2aAddress>): void => onChange(patched(a2a, values));
  return (
    <>
      <TextField label="Address" check={checkUrl} value={a2a.url} onChange={(url) => change({ url })} />
      <TextField
        label="Key"
        placeholder="${secret:NAME}"
        check={checkKeyReference}
        value={a2a.api_key}
        onChange={(api_key) => change({ api_key })}
      />
      <TextField
        label="Endpoint"
        placeholder="The same server"
        note="Another server that its card may send tasks to."
        check={(text) => (text.trim() ? checkUrl(text) : undefined)}
        value={a2a.endpoint}
        onChange={(endpoint) => change({ endpoint })}
      />
    </>
  );
}

/** A node that stands for an A2A agent, or for an agent of another team. */
export function StandInInspector({ team, agent }: { team: Team; agent: Agent }): ReactElement {
  const { id, a2a } = agent;
  const change = (values: Partial<Agent>): void => editTeam((now) => changeAgent(now, id, values));

  return (
    <div className="inspector">
      <div className="inspector-head stack">
        <NodeTitle agent={agent}>
          <IconButton label="Chat with this agent" Icon={MessageCircle} onClick={() => talkTo(id)} />
        </NodeTitle>
        <About agent={agent} />
        {a2a ? (
          <Address a2a={a2a} onChange={(next) => change({ a2a: next })} />
        ) : (
          <TextField
            label="Stands for"
            note="ID@TEAM, or the id of a public agent."
            check={(text) => (text.trim() ? undefined : 'Name an agent.')}
            value={agent.stands_for}
            onChange={(stands_for) => change({ stands_for })}
          />
        )}
      </div>
      <Section title="In this team">
        <MakeLead team={team} id={id} />
        <NameAndDescription agent={agent} onChange={change} />
        <MoneyField
          label="Agreed price"
          placeholder="None"
          note="For an agent that states none itself."
          value={agent.price}
          onChange={(price) => change({ price })}
        />
      </Section>
      <Section title="Edges">
        <AgentEdges team={team} id={id} />
      </Section>
      <Section title="Appearance" folded>
        <Appearance agent={agent} onChange={change} />
      </Section>
    </div>
  );
}
