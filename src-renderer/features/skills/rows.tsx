// The lines of the library. Whatever can be dragged onto an agent can also be given from a menu.
import { ChevronRight, Plug, Trash, TriangleAlert, UserPlus } from 'lucide-react';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { nameOf } from '@domain/team/agents';
import { titleOfSkill } from '@domain/words/skills';
import type { SkillFault, SkillInfo } from '@protocol/team/skill';
import { SKILL_DRAG, giveSkill, takeSkill } from '../../entities/team/skill-actions';
import { retryServers, useLibrary } from '../../entities/team/skills';
import { useTeam } from '../../entities/team/store';
import { openSkill } from '../../entities/window/dialogs';
import { IconButton } from '../../ui/controls/button';
import { Avatar } from '../../ui/looks/agent';
import { SkillIcon } from '../../ui/looks/skill';
import { IconMenu, MenuItem, MenuNote } from '../../ui/overlays/menu';
import { Callout } from '../../ui/states';
import { counted, oneLine } from '../../ui/text/format';
import { removeServer } from './servers';
import { SignIn } from './sign-in';

export function Holders({ name }: { name: string }): ReactElement {
  const agents = useTeam(({ team }) => team.agents).filter(({ remote }) => !remote);
  return (
    <>
      <MenuNote>{agents.length > 0 ? `Who has ${name}` : 'Add an agent to the canvas first.'}</MenuNote>
      {agents.map((agent) => {
        const has = agent.skills?.includes(name) ?? false;
        return (
          <MenuItem
            key={agent.id}
            icon={<Avatar agent={agent} />}
            label={nameOf(agent)}
            current={has}
            onSelect={() => (has ? takeSkill : giveSkill)(agent.id, name)}
          />
        );
      })}
    </>
  );
}

function GiveMenu({ name }: { name: string }): ReactElement {
  return (
    <IconMenu label={`Give ${name} to an agent`} Icon={UserPlus}>
      <Holders name={name} />
    </IconMenu>
  );
}

type EntryProps = ComponentProps<'button'> & { name: string; text: string; icon: ReactNode };

function Entry({ name, text, icon, ...rest }: EntryProps): ReactElement {
  return (
    <div className="library-entry" title={oneLine(text)}>
      {icon}
      <button
        type="button"
        className="cover"
        aria-description={oneLine(text)}
        draggable
        onDragStart={({ dataTransfer }) => dataTransfer.setData(SKILL_DRAG, name)}
        {...rest}
      >
        <strong className="clip" title={name}>
          {titleOfSkill(name)}
        </strong>
      </button>
      <span className="field-note clip">{oneLine(text)}</span>
    </div>
  );
}

export function SkillRow({ skill: { name, path, description } }: { skill: SkillInfo }): ReactElement {
  return (
    <li className="library-row">
      <Entry
        name={name}
        text={description}
        icon={<SkillIcon name={name} />}
        onClick={() => openSkill({ name, path })}
      />
      <GiveMenu name={name} />
    </li>
  );
}

export function FaultRow({ fault: { name, path, problem } }: { fault: SkillFault }): ReactElement {
  return (
    <li className="library-row" data-faulty>
      <Entry
        name={name}
        text={problem.message}
        icon={<TriangleAlert />}
        draggable={false}
        onClick={() => openSkill({ name, path })}
      />
    </li>
  );
}

interface ServerProps {
  name: string;
  tools: SkillInfo[];
  /** Those of its tools that the filter lets through. */
  shown: SkillInfo[];
}

export function ServerRow({ name, tools, shown }: ServerProps): ReactElement {
  const [unfolded, setUnfolded] = useState(false);
  const { served } = useLibrary();
  const trusted = useTeam(({ file }) => file?.trusted);
  const isSaved = useTeam(({ file }) => Object.hasOwn(file?.team.mcp_servers ?? {}, name));
  const hasUrl = useTeam(({ team }) => team.mcp_servers?.[name]?.url !== undefined);
  const fault = served?.faults.find((one) => one.name === name);
  const open = unfolded || shown.length < tools.length;
  const needsSignIn = fault?.problem.code === 'sign_in_needed';
  const started = needsSignIn ? 'Not signed in' : fault ? 'Did not start' : counted(tools.length, 'tool');
  const text = !trusted ? 'Starts once you trust the team' : served && isSaved ? started : 'Starting…';
  const remove = (): void =>
    removeServer(
      name,
      tools.map((tool) => tool.name),
    );
  return (
    <li className="library-server">
      <div className="library-row" data-faulty={fault && true}>
        <Entry
          name={name}
          text={text}
          icon={tools.length > 0 ? <ChevronRight className="chevron" /> : <Plug />}
          aria-expanded={open}
          onClick={() => setUnfolded(!unfolded)}
        />
        <IconButton label={`Remove the server ${name}`} Icon={Trash} onClick={remove} />
        <GiveMenu name={name} />
      </div>
      {fault && !needsSignIn && <Callout {...fault.problem} onRetry={retryServers} />}
      {trusted && isSaved && <SignIn server={name} isNeeded={needsSignIn} isOffered={open && hasUrl} />}
      {open && (
        <ul>
          {shown.map((tool) => (
            <SkillRow key={tool.name} skill={tool} />
          ))}
        </ul>
      )}
    </li>
  );
}
