import type { ReactElement } from 'react';
import { KNOWN_PROGRAMS, knownAs, programOf } from '@domain/team/coding-agents';
import type { AcpProgram } from '@protocol/team/acp';
import { api } from '../../../bridge/api';
import { useRechecked } from '../../../bridge/use-call';
import { editAgent } from '../../../entities/team/actions';
import { patched, unlessEmpty } from '../../../entities/team/edits';
import { useTeamPath } from '../../../entities/team/store';
import { LinesField, SelectField, TextField, fieldsOf, linesOf } from '../../../ui/controls/fields';
import { Callout } from '../../../ui/states';
import { Section } from '../section';
import { AgentEdges } from './agent-edges';
import { Appearance } from './appearance';
import { AgentTitle, LeadAndSave, NameAndDescription, type NodeProps, agentFields } from './node-parts';

const VARIABLE = /^([A-Za-z_]\w*)=(.*)$/;

function Program({ acp, onChange }: { acp: AcpProgram; onChange: (acp: AcpProgram) => void }): ReactElement {
  const asked = { team_path: useTeamPath(), command: acp.command, path: acp.env?.PATH };
  // A reference is filled in only when the program starts.
  const isPlain = !`${asked.command}${asked.path}`.includes('${');
  const found = useRechecked(JSON.stringify(asked), async () =>
    isPlain ? api.call('coding_agent.find', asked).catch(() => undefined) : undefined,
  );
  const field = fieldsOf(acp, (values) => onChange(patched(acp, values)));
  return (
    <Section title="Program">
      <SelectField
        label="Coding agent"
        placeholder="Another program"
        options={KNOWN_PROGRAMS.map(({ id, name }) => [id, name])}
        value={knownAs(acp.command)?.id}
        onChange={(id) => {
          const known = KNOWN_PROGRAMS.find((one) => one.id === id);
          onChange(known ? programOf(known) : { command: 'my-agent' });
        }}
      />
      <TextField
        label="Command"
        note={found && 'file' in found ? `Found at ${found.file}` : undefined}
        check={(text) => (text.trim() ? undefined : 'Name a program.')}
        value={acp.command}
        onChange={(command = '') => onChange({ ...acp, command })}
      />
      {found && 'problem' in found && <Callout tone="amber" {...found.problem} />}
      <LinesField label="Arguments" placeholder="One on each line" {...field('args')} />
      <TextField
        label="Environment"
        multiline
        placeholder="API_KEY=${secret:NAME}"
        note="It is given no key from your own environment unless you name it here, as ${env:NAME}."
        check={(text) =>
          linesOf(text).every((line) => VARIABLE.test(line)) ? undefined : 'Write NAME=value on each line.'
        }
        value={Object.entries(acp.env ?? {})
          .map(([name, value]) => `${name}=${value}`)
          .join('\n')}
        onChange={(text) =>
          field('env').onChange(
            unlessEmpty(Object.fromEntries(linesOf(text).map((line) => VARIABLE.exec(line)!.slice(1)))),
          )
        }
      />
    </Section>
  );
}

/** A node whose tasks an outside program serves. */
export function CodingAgentInspector({ team, agent, acp }: NodeProps & { acp: AcpProgram }): ReactElement {
  const field = agentFields(agent);
  return (
    <div className="inspector">
      <div className="inspector-head stack">
        <AgentTitle team={team} agent={agent} />
        <LeadAndSave team={team} agent={agent} />
      </div>
      <Program acp={acp} onChange={(next) => editAgent(agent.id, { acp: next })} />
      <Section title="In this team">
        <NameAndDescription agent={agent} />
        <TextField
          label="Instructions"
          multiline
          placeholder="What it is told with each task"
          {...field('instructions')}
        />
        <TextField
          label="Verify"
          placeholder="npm test"
          note="A command that must pass before its task is done. A failure goes back to it."
          {...field('verify')}
        />
      </Section>
      <AgentEdges team={team} agent={agent} />
      <Appearance agent={agent} />
    </div>
  );
}
