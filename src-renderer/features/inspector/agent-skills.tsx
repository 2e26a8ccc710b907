import { ChevronRight, Play, Plug, Plus, TriangleAlert, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { skillsOf } from '@domain/team/agents';
import type { SkillInfo } from '@protocol/team/skill';
import type { Agent } from '@protocol/team/team';
import { giveSkill, setCoordinator, setRelay, setVerify, takeSkill } from '../../state/skill-actions';
import { openSkill, useLibrary } from '../../state/skills';
import { useTeam } from '../../state/team';
import { Button } from '../../ui/button';
import { CheckField, SelectField, TextField } from '../../ui/fields';
import { counted } from '../../ui/format';
import { Menu, MenuItem, MenuNote } from '../../ui/menu';
import { SkillIcon } from '../../ui/skill';
import { Callout } from '../../ui/states';
import { SkillSettingFields } from './skill-settings';

const KINDS: Record<SkillInfo['source'], string | undefined> = {
  builtin: undefined,
  module: 'Yours',
  python: 'Yours',
  skill_md: 'Yours',
  mcp: 'MCP',
};

function HeldSkill({ agent, name }: { agent: Agent; name: string }): ReactElement {
  const [open, setOpen] = useState(false);
  const { skills, faults, local, served } = useLibrary();
  const trusted = useTeam(({ file }) => file?.trusted);
  const isServer = useTeam(({ team }) => Object.hasOwn(team.mcp_servers ?? {}, name));
  const skill = skills.find((one) => [one.name, one.server && `${one.server}.${one.name}`].includes(name));
  const tools = skills.filter(({ server }) => server === name);
  const fault = skill ? undefined : faults.find((one) => one.name === name);
  const isMissing = trusted && local && served && !skill && !isServer && !fault;
  const path = skill?.path ?? fault?.path;

  function remove(): void {
    if (agent.coordinator === name) setCoordinator(agent.id, undefined);
    takeSkill(agent.id, name);
  }

  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          {isServer ? <Plug /> : <SkillIcon name={name} />}
          <code className="clip grow">{name}</code>
          {(fault || isMissing) && <TriangleAlert className="warning" aria-label="Not available" />}
          <ChevronRight className="chevron" />
        </summary>
        {open && (
          <div className="stack">
            {fault && <Callout {...fault.problem} />}
            {isMissing && <Callout tone="amber" message="The library has no skill of this name." />}
            {tools.length > 0 && (
              <p className="field-note">All {counted(tools.length, 'tool')} of this server.</p>
            )}
            {skill && <p className="field-note">{skill.description}</p>}
            {skill && <SkillSettingFields agent={agent} skill={skill} />}
            <div className="row">
              {(skill || path) && (
                <Button
                  Icon={Play}
                  onClick={() => openSkill({ name: skill?.name ?? name, path, agentId: agent.id })}
                >
                  {path ? 'Edit and try' : 'Try'}
                </Button>
              )}
              <Button Icon={X} aria-label={`Remove ${name}`} onClick={remove}>
                Remove
              </Button>
            </div>
          </div>
        )}
      </details>
    </li>
  );
}

export function AgentSkills({ agent }: { agent: Agent }): ReactElement {
  const { skills, local, problem } = useLibrary();
  const servers = Object.keys(useTeam(({ team }) => team.mcp_servers) ?? {});
  const held = skillsOf(agent);
  const offered = skills.filter(
    ({ name, server }) => !held.includes(name) && !(server && held.includes(server)),
  );
  const ownCode = skills
    .filter(({ source }) => source === 'module' || source === 'python')
    .map(({ name }) => name);
  const coordinators = [...new Set([...ownCode, ...(agent.coordinator ? [agent.coordinator] : [])])];
  return (
    <>
      {held.length > 0 && (
        <ul className="held-skills" aria-label="Its skills">
          {held.map((name) => (
            <HeldSkill key={name} agent={agent} name={name} />
          ))}
        </ul>
      )}
      <Menu trigger={<Button Icon={Plus}>Add a skill</Button>}>
        {!local && <MenuNote>{problem?.message ?? 'Loading the library'}</MenuNote>}
        {local && offered.length === 0 && <MenuNote>It has every skill of the library.</MenuNote>}
        {servers
          .filter((name) => !held.includes(name))
          .map((name) => (
            <MenuItem
              key={name}
              icon={<Plug />}
              label={name}
              detail="All tools"
              onSelect={() => giveSkill(agent.id, name)}
            />
          ))}
        {offered.map(({ name, source }) => (
          <MenuItem
            key={name}
            icon={<SkillIcon name={name} />}
            label={name}
            detail={KINDS[source]}
            onSelect={() => giveSkill(agent.id, name)}
          />
        ))}
      </Menu>
      {held.length > 0 && (
        <CheckField
          label="Relay results"
          note="It answers with its skills' results as they are. This saves a model call, and no fact gets lost."
          checked={agent.relay === true}
          onChange={(on) => setRelay(agent.id, on)}
        />
      )}
      {(held.length > 0 || agent.verify) && (
        <TextField
          label="Verify with"
          placeholder="A command, or run_test"
          note="It must pass before a task counts as done. A failure goes back to the agent."
          value={agent.verify}
          onChange={(command) => setVerify(agent.id, command)}
        />
      )}
      <SelectField
        label="Coordinator"
        note="A skill of your own that serves its tasks in place of the model."
        placeholder="None"
        options={coordinators.map((name) => [name, name] as const)}
        value={agent.coordinator}
        onChange={(name) => setCoordinator(agent.id, name)}
      />
    </>
  );
}
