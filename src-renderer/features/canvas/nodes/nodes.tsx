import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import {
  Coins,
  Crown,
  DoorOpen,
  Earth,
  History,
  Layers,
  MonitorUp,
  Radar,
  Rss,
  SquareTerminal,
  Users,
} from 'lucide-react';
import { type ReactElement, memo } from 'react';
import { shallow } from 'zustand/shallow';
import { isSuccess, textOf } from '@domain/messages';
import { describeMoney } from '@domain/money';
import { hasOwnModel, isStandIn, nameOf } from '@domain/team/agents';
import { knownAs } from '@domain/team/coding-agents';
import type { AgentStatus } from '@protocol/frames/registry';
import type { Agent } from '@protocol/team/team';
import type { Activity } from '../../../entities/run/activity';
import { useTaskStream } from '../../../entities/run/streams';
import { TaskStatus } from '../../../entities/run/task-status';
import { SKILL_DRAG, giveSkill } from '../../../entities/team/skill-actions';
import { useSelection } from '../../../entities/window/selection';
import { Tip } from '../../../ui/controls/button';
import { Avatar, useLook } from '../../../ui/looks/agent';
import { ABILITY_LOOKS, type Look } from '../../../ui/looks/patterns';
import { PROCESS_LOOKS } from '../../../ui/looks/phase';
import { toned } from '../../../ui/looks/tone';
import { useDrop } from '../../../ui/use-drop';
import { BreakpointDot } from '../breakpoints';
import type { Work } from '../scene';
import { type MarkLook, cardText, skillMarksOf } from './card';
import { ProblemBadge } from './problem-badge';
import type { AgentProblem } from './problems';
import { type NoteNode, StickyNoteNode } from './sticky-note';
import './nodes.css';

type NodeData = {
  agent: Agent;
  runId: string;
  work?: Work;
  /** The timeline's selected row concerns it. */
  picked?: boolean;
  /** It is shown as it was, so its process of today is beside the point. */
  replayed?: boolean;
  lead?: boolean;
  process?: AgentStatus;
  problems?: AgentProblem[];
};
export type FlowNode = Node<NodeData, 'agent' | 'helper' | 'user'> | NoteNode;

const REPLAYED: Look = { label: 'Replay', Icon: History, tone: 'slate' };
const TAIL_CHARS = 240;

/** The only part of a node that draws again with each token. */
function Words({ agent, runId, work }: NodeData): ReactElement {
  const { text, thinking } = useTaskStream(runId, work?.task);
  const live = work && !work.task.reply && (text || thinking);
  if (live)
    return (
      <p className="node-stream">
        <span>{live.slice(-TAIL_CHARS)}</span>
      </p>
    );
  const ownReply = work?.task.held ?? work?.task.reply;
  const failure = work?.phase === 'failed' && ownReply && !isSuccess(ownReply) && textOf(ownReply);
  return <p className="node-text">{(failure || cardText(agent)).slice(0, TAIL_CHARS)}</p>;
}

/** `phase` and `label` are for an agent without work. */
function WorkStatus({ runId, work, phase, label }: NodeData & Activity): ReactElement {
  const replaying = useSelection(({ replay }) => replay !== null);
  return (
    <TaskStatus runId={runId} {...(work ?? { phase, label })} task={replaying ? undefined : work?.task} />
  );
}

function Mark({ Icon, text, count }: MarkLook): ReactElement {
  return (
    <Tip text={text}>
      <span className="node-mark">
        <Icon />
        <span className="unseen">{text}</span>
        {count && <span aria-hidden>{count}</span>}
      </span>
    </Tip>
  );
}

function SkillMarks({ agent }: { agent: Agent }): ReactElement | null {
  const marks = skillMarksOf(agent);
  if (marks.length === 0) return null;
  return (
    <span className="node-skills">
      {marks.map((mark) => (
        <Mark key={mark.text} {...mark} />
      ))}
    </span>
  );
}

/** A stand-in's own process says nothing of whether the agent outside is there. */
function outsideLook(agent: Agent): Look | undefined {
  if (agent.acp)
    return {
      label: knownAs(agent.acp.command)?.name ?? 'Outside program',
      Icon: SquareTerminal,
      tone: 'slate',
    };
  return isStandIn(agent)
    ? { label: agent.a2a ? 'A2A' : 'Other team', Icon: Earth, tone: 'slate' }
    : undefined;
}

function AgentNode({ data }: NodeProps<Node<NodeData>>): ReactElement {
  const { agent, work, lead, problems = [] } = data;
  const process = data.replayed ? REPLAYED : (outsideLook(agent) ?? PROCESS_LOOKS[data.process ?? 'offline']);
  const replicas = agent.replicas ?? 1;
  const { tone } = useLook(agent);
  const [over, skillDrop] = useDrop(SKILL_DRAG, (data) => giveSkill(agent.id, data.getData(SKILL_DRAG)));
  return (
    <div
      className="node stack raised"
      data-phase={work?.phase}
      data-team={agent.team !== undefined}
      data-picked={data.picked}
      data-takes-skill={over}
      style={toned(tone)}
      {...(data.replayed || agent.team || hasOwnModel(agent) ? {} : skillDrop)}
    >
      <header className="row">
        <Avatar agent={agent} large />
        <div className="grow">
          <h3 className="clip">{nameOf(agent)}</h3>
          <div className="node-process">
            <span className="process" style={toned(process.tone)}>
              <process.Icon /> {process.label}
            </span>
            {lead && (
              <span className="node-lead">
                <Crown /> Lead
              </span>
            )}
          </div>
        </div>
      </header>
      <Words {...data} />
      <footer className="row">
        <WorkStatus {...data} phase="idle" label="Idle" />
        <span className="node-marks">
          {agent.team && <Mark Icon={Users} text={`The team in ${agent.team}`} />}
          {agent.remote && (
            <Mark Icon={MonitorUp} text="Runs by itself, in a terminal or on another machine" />
          )}
          {agent.public && <Mark Icon={DoorOpen} text="Public" />}
          {!!agent.price?.amount && <Mark Icon={Coins} text={`${describeMoney(agent.price)} a task`} />}
          {replicas > 1 && <Mark Icon={Layers} text={`${replicas} replicas`} count={replicas} />}
          {agent.reach === 'registry' && <Mark Icon={Radar} text="May ask any agent that it finds" />}
          {!!agent.subscribes?.length && (
            <Mark Icon={Rss} text={`Subscribes to ${agent.subscribes.join(', ')}`} />
          )}
          {[...new Set(agent.abilities)].map((ability) => (
            <Mark key={ability} Icon={ABILITY_LOOKS[ability].Icon} text={ABILITY_LOOKS[ability].label} />
          ))}
          <SkillMarks agent={agent} />
        </span>
      </footer>
      <ProblemBadge problems={problems} />
      <BreakpointDot point={{ agent: agent.id }} name={nameOf(agent)} />
      <Handle type="target" position={Position.Left} className="node-target" isConnectableStart={false} />
      <Handle type="source" position={Position.Right} className="node-source" title="Drag to another agent" />
    </div>
  );
}

function HelperNode({ data }: NodeProps<Node<NodeData>>): ReactElement {
  const { agent } = data;
  return (
    <div className="transient helper row raised" data-picked={data.picked} style={toned(useLook(agent).tone)}>
      <Avatar agent={agent} />
      <div className="grow">
        <h3 className="clip">{nameOf(agent)}</h3>
        <WorkStatus {...data} phase="queued" label="Starting" />
      </div>
    </div>
  );
}

function UserNode({ data: { agent, picked } }: NodeProps<Node<NodeData>>): ReactElement {
  return (
    <div className="transient you row raised" data-picked={picked}>
      <Avatar agent={agent} />
      <h3>{nameOf(agent)}</h3>
    </div>
  );
}

export const NODE_TYPES = {
  // A node that only moves need not be drawn again.
  agent: memo(AgentNode, ({ data: before }, { data: now }) => shallow(before, now)),
  helper: HelperNode,
  user: UserNode,
  note: StickyNoteNode,
};
