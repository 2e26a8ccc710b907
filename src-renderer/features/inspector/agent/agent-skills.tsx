import { Play, Plug, Plus, TriangleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { skillsOf } from '@domain/team/agents';
import { titleOfSkill } from '@domain/words/skills';
import type { SkillInfo } from '@protocol/team/skill';
import type { Agent } from '@protocol/team/team';
import { giveSkill, removeSkill } from '../../../entities/team/skill-actions';
import { useLibrary } from '../../../entities/team/skills';
import { useTeam } from '../../../entities/team/store';
import { openSkill } from '../../../entities/window/dialogs';
import { Button } from '../../../ui/controls/button';
import { FlagField, SelectField, TextField } from '../../../ui/controls/fields';
import { Fold } from '../../../ui/controls/fold';
import { SkillIcon } from '../../../ui/looks/skill';
import { Menu, MenuItem, MenuNote } from '../../../ui/overlays/menu';
import { Callout } from '../../../ui/states';
import { counted } from '../../../ui/text/format';
import { agentFields } from './node-parts';
import { SkillSettingFields } from './skill-settings';

const KINDS: Record<SkillInfo['source'], string | undefined> = {
  builtin: undefined,
  module: 'Yours',
  python: 'Yours',
  skill_md: 'Yours',
  mcp: 'MCP',
};

function HeldSkill({ agent, name }: { agent: Agent; name: string }): ReactElement {
  const { skills, faults, local, served } = useLibrary();
  const trusted = useTeam(({ file }) => file?.trusted);
  const isServer = useTeam(({ team }) => Object.hasOwn(team.mcp_servers ?? {}, name));
  const skill = skills.find((one) => [one.name, one.server && `${one.server}.${one.name}`].includes(name));
  const tools = skills.filter(({ server }) => server === name);
  const fault = skill ? undefined : faults.find((one) => one.name === name);
  const isMissing = trusted && local && served && !skill && !isServer && !fault;
  const path = skill?.path ?? fault?.path;

  const summary = (
    <>
      {isServer ? <Plug /> : <SkillIcon name={name} />}
      <span className="clip grow" title={name}>
        {isServer ? name : titleOfSkill(name)}
      </span>
      {(fault || isMissing) && <TriangleAlert className="warning" aria-label="Not available" />}
    </>
  );
  return (
    <li>
      <Fold summary={summary} trailing>
        <div className="stack">
          {fault && <Callout {...fault.problem} />}
          {isMissing && <Callout tone="amber" message="The library has no skill of this name." />}
          {tools.length > 0 && (
            <p className="field-note">All {counted(tools.length, 'tool')} of this server.</p>
          )}
          {skill && (
            <p className="field-note">
              <code>{name}</code> {skill.description}
            </p>
          )}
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
            <Button Icon={X} aria-label={`Remove ${name}`} onClick={() => removeSkill(agent.id, name)}>
              Remove
            </Button>
          </div>
        </div>
      </Fold>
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
  return (
    <fieldset className="field">
      <legend>Skills</legend>
      {held.length > 0 && (
        <ul className="held-skills outlined ruled" aria-label="Its skills">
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
            label={titleOfSkill(name)}
            detail={KINDS[source] ?? name}
            onSelect={() => giveSkill(agent.id, name)}
          />
        ))}
      </Menu>
    </fieldset>
  );
}

/** What becomes of its skills' results, and whether a skill takes the model's place. */
export function SkillUse({ agent }: { agent: Agent }): ReactElement {
  const { skills } = useLibrary();
  const held = skillsOf(agent);
  const field = agentFields(agent);
  const ownCode = skills
    .filter(({ source }) => source === 'module' || source === 'python')
    .map(({ name }) => name);
  const coordinators = [...new Set([...ownCode, ...(agent.coordinator ? [agent.coordinator] : [])])];
  return (
    <>
      {held.length > 0 && (
        <FlagField
          label="Relay results"
          note="It answers with its skills' results as they are. This saves a model call, and no fact gets lost."
          {...field('relay')}
        />
      )}
      {(held.length > 0 || agent.verify) && (
        <TextField
          label="Verify with"
          placeholder="A command, run_test or project_tests"
          note="It must pass before a task counts as done. A failure goes back to the agent."
          {...field('verify')}
        />
      )}
      <SelectField
        label="Coordinator"
        note="A skill of your own that serves its tasks in place of the model."
        placeholder="None"
        options={coordinators.map((name) => [name, name] as const)}
        {...field('coordinator')}
      />
    </>
  );
}
