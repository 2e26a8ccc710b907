import { Plug, Plus, SearchX } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { reloadLibrary, useLibrary } from '../../entities/team/skills';
import { useTeam } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { TextBox } from '../../ui/controls/fields';
import { Callout, Empty, Loading } from '../../ui/states';
import './library.css';
import { McpPaste } from './mcp-paste';
import { NewSkill } from './new-skill';
import { FaultRow, ServerRow, SkillRow } from './rows';

function SkillGroup({ title, children }: { title: string; children: ReactNode[] }): ReactElement | null {
  if (children.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul>{children}</ul>
    </section>
  );
}

function SkillList({ filter }: { filter: string }): ReactElement {
  const { local, served, problem } = useLibrary();
  const servers = useTeam(({ team }) => team.mcp_servers);
  const trusted = useTeam(({ file }) => file?.trusted);
  if (problem) return <Callout {...problem} onRetry={reloadLibrary} />;
  if (!local) return <Loading />;

  const matches = ({ name, description = '' }: { name: string; description?: string }): boolean =>
    `${name} ${description}`.toLowerCase().includes(filter);
  const skills = local.skills.filter(matches);
  const faults = local.faults.filter(matches);
  const serverRows = Object.keys(servers ?? {}).flatMap((name) => {
    const tools = served?.skills.filter(({ server }) => server === name) ?? [];
    const shown = matches({ name }) ? tools : tools.filter(matches);
    if (!matches({ name }) && shown.length === 0) return [];
    return <ServerRow key={name} name={name} tools={tools} shown={shown} />;
  });
  const rowsOf = (builtIn: boolean): ReactElement[] =>
    skills
      .filter(({ source }) => (source === 'builtin') === builtIn)
      .map((skill) => <SkillRow key={skill.name} skill={skill} />);

  if (skills.length + faults.length + serverRows.length === 0)
    return (
      <Empty Icon={SearchX} title="No such skill" text="Try another word, or make the skill yourself." />
    );
  return (
    <>
      <p className="faint">Drag onto an agent, or click to try.</p>
      {!trusted && <p className="faint">This team's own skills are listed once you trust it.</p>}
      <SkillGroup title="Yours">
        {[
          ...faults.map((fault) => <FaultRow key={fault.path ?? fault.name} fault={fault} />),
          ...rowsOf(false),
        ]}
      </SkillGroup>
      <SkillGroup title="MCP servers">{serverRows}</SkillGroup>
      <SkillGroup title="Built in">{rowsOf(true)}</SkillGroup>
      {!local.sandbox && !filter && (
        <Callout
          tone="amber"
          message="This machine has no sandbox."
          hint="A command that you approve can do anything that you can."
        />
      )}
    </>
  );
}

export function Library(): ReactElement {
  const [filter, setFilter] = useState('');
  const [dialog, setDialog] = useState<'skill' | 'server'>();
  const close = (): void => setDialog(undefined);
  return (
    <div className="pane library">
      <div className="library-head">
        <TextBox
          type="search"
          aria-label="Find a skill"
          placeholder="Find a skill"
          value={filter}
          onText={setFilter}
        />
        <Button Icon={Plus} onClick={() => setDialog('skill')}>
          New skill
        </Button>
        <Button Icon={Plug} aria-label="Add an MCP server" onClick={() => setDialog('server')}>
          MCP server
        </Button>
      </div>
      <div className="pane-body skill-list">
        <SkillList filter={filter.trim().toLowerCase()} />
      </div>
      {dialog === 'skill' && <NewSkill onClose={close} />}
      {dialog === 'server' && <McpPaste onClose={close} />}
    </div>
  );
}
