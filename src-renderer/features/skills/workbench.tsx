// One skill, opened: what it is, a form to try it, and its file if it is the user's own.
import { ChevronDown, Eye, Hand, Pencil, Save, Trash, UserPlus } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react';
import type { SkillInfo } from '@protocol/team/skill';
import { api } from '../../bridge/api';
import { rereadSkillsIn, useLibrary } from '../../entities/team/skills';
import { teamPath } from '../../entities/team/store';
import { type OpenedSkill, openSkill, useDialogs } from '../../entities/window/dialogs';
import { Boundary } from '../../ui/boundary';
import { Button } from '../../ui/controls/button';
import { Chip, type Look } from '../../ui/looks/patterns';
import { ConfirmButton } from '../../ui/overlays/dialog';
import { Menu } from '../../ui/overlays/menu';
import { Sheet } from '../../ui/overlays/sheet';
import { toast } from '../../ui/overlays/toasts';
import { Callout, Loading } from '../../ui/states';
import { LazyEditor } from '../../ui/text/lazy-editor';
import { Holders } from './rows';
import { Trial } from './trial';
import { type Source, useSource } from './use-source';
import './workbench.css';

const SOURCES: Record<SkillInfo['source'], string> = {
  builtin: 'Built in',
  module: 'Module',
  python: 'Python',
  skill_md: 'Instructions',
  mcp: 'MCP tool',
};

function effectOf({ effect, unasked }: SkillInfo): Look {
  if (unasked) return { label: 'Runs without approval', Icon: Pencil, tone: 'slate' };
  if (effect === 'read') return { label: 'Only reads', Icon: Eye, tone: 'green' };
  return { label: 'Needs approval', Icon: Hand, tone: 'amber' };
}

/** The skill that was called `name`, among those that its file holds now. A file's other skills are never taken for it. */
function successorOf(name: string, now: SkillInfo[], before: SkillInfo[]): SkillInfo | undefined {
  const [added, another] = now.filter((one) => !before.some((old) => old.name === one.name));
  return now.find((one) => one.name === name) ?? (another ? undefined : added);
}

function Details({ name, path, agentId, source }: OpenedSkill & { source?: Source }): ReactElement {
  const { skills, faults, local, problem } = useLibrary();
  const candidates = path ? skills.filter((one) => one.path === path) : skills;
  const fault = problem ?? faults.find((one) => (path ? one.path === path : one.name === name))?.problem;
  // While its file is broken, the form keeps what was typed into it.
  const [{ shown, siblings }, setLoaded] = useState<{ shown?: SkillInfo; siblings: SkillInfo[] }>({
    siblings: [],
  });
  const skill = path
    ? (successorOf(shown?.name ?? name, candidates, siblings) ?? candidates[0])
    : candidates.find((one) => one.name === name);
  if (skill && skill !== shown) setLoaded({ shown: skill, siblings: candidates });
  useEffect(() => {
    if (shown && shown.name !== name) openSkill({ name: shown.name, path, agentId });
  }, [shown, name, path, agentId]);

  async function prepare(tried: SkillInfo): Promise<SkillInfo | undefined> {
    if (!source || !path) return tried;
    if (await source.save()) return undefined;
    return successorOf(tried.name, await rereadSkillsIn(path), siblings) ?? tried;
  }

  return (
    <div className="pane-body stack skill-details">
      {fault && <Callout {...fault} />}
      {!shown &&
        !fault &&
        (local ? <p className="faint">No skill has been loaded from this yet.</p> : <Loading />)}
      {shown && (
        <>
          <div className="row">
            <Chip {...effectOf(shown)} />
            <span className="faint clip grow">{SOURCES[shown.source]}</span>
            <Menu
              align="end"
              trigger={
                <Button Icon={UserPlus}>
                  Give to <ChevronDown />
                </Button>
              }
            >
              <Holders name={shown.name} />
            </Menu>
          </div>
          <p className="plain-text">{shown.description}</p>
          <Trial skill={shown} agentId={agentId} prepare={prepare} />
        </>
      )}
    </div>
  );
}

function SourcePane({ path, source }: { path: string; source: Source }): ReactElement {
  const { file, draft, version, problem } = source;
  return (
    <div className="skill-source pane">
      {problem?.code === 'conflict' ? (
        <Callout banner tone="amber" message="This file was changed outside the window while you edited.">
          <Button onClick={() => void source.overwrite()}>Save mine over it</Button>
          <Button onClick={() => void source.discard()}>Discard my edits</Button>
        </Callout>
      ) : (
        problem && <Callout banner {...problem} />
      )}
      {file ? (
        <Boundary fallback={(cause) => <Callout banner {...cause} />}>
          <LazyEditor key={version} path={path} initial={(draft ?? file).text} onChange={source.edit} />
        </Boundary>
      ) : (
        !problem && <Loading />
      )}
    </div>
  );
}

function OwnSkill(opened: OpenedSkill & { path: string }): ReactElement {
  const { name, path } = opened;
  const source = useSource(path);

  async function close(): Promise<void> {
    openSkill(null);
    const problem = await source.save();
    const action = { label: 'Open', run: () => openSkill(opened) };
    if (problem) toast({ text: `${name} is not saved. Your edits are kept in its editor.`, action });
  }

  async function remove(): Promise<void> {
    await source.save();
    await api.call('skill.remove', { team_path: teamPath(), path });
    void source.discard();
    openSkill(null);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void source.save();
  }

  const tools = (
    <>
      <span className="faint clip grow" title={path}>
        {path}
      </span>
      <output className="faint" aria-label="File state">
        {source.draft ? 'Not saved' : 'Saved'}
      </output>
      <Button Icon={Save} disabled={!source.draft} onClick={() => void source.save()}>
        Save
      </Button>
      <ConfirmButton
        label="Remove this skill"
        Icon={Trash}
        title={`Remove ${name}?`}
        description="Its file moves to the trash folder in Muster's data folder. Agents that have it can no longer use it."
        verb="Remove"
        run={remove}
      />
    </>
  );
  return (
    <Sheet wide title={name} tools={tools} onClose={() => void close()}>
      <div className="workbench" onKeyDown={onKeyDown}>
        <SourcePane path={path} source={source} />
        <Details {...opened} source={source} />
      </div>
    </Sheet>
  );
}

export function Workbench(): ReactElement | null {
  const opened = useDialogs((store) => store.skill);
  if (!opened) return null;
  if (opened.path) return <OwnSkill key={opened.path} {...opened} path={opened.path} />;
  return (
    <Sheet title={opened.name} onClose={() => openSkill(null)}>
      <Details key={opened.name} {...opened} />
    </Sheet>
  );
}
