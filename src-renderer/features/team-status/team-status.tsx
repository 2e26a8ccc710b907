// A small live view of the team: what each agent is doing in the run on screen.
import { Crown, Workflow } from 'lucide-react';
import type { ReactElement } from 'react';
import { textOf } from '@domain/messages';
import type { Task } from '@domain/run/task';
import { nameOf } from '@domain/team/agents';
import { useShownRun } from '../../entities/chat/store';
import { activityOf } from '../../entities/run/activity';
import { useRun } from '../../entities/run/store';
import { TaskStatus } from '../../entities/run/task-status';
import { titleOfMessage } from '../../entities/run/title';
import { useTeam } from '../../entities/team/store';
import { select, showLayout, showMoment } from '../../entities/window/selection';
import { IconButton } from '../../ui/controls/button';
import { Avatar } from '../../ui/looks/agent';
import { PhaseStatus } from '../../ui/looks/phase';
import './team-status.css';

export function TeamStatus(): ReactElement {
  const { agents, lead } = useTeam(({ team }) => team);
  const run = useShownRun();
  const { state } = useRun(run?.run_id);
  const tasks = new Map<string, Task>();
  // One that is open comes last, and so counts.
  for (const task of [...(state?.tasks.values() ?? []), ...(state?.openTasks ?? [])])
    tasks.set(task.agentId, task);
  return (
    <section className="team-status" aria-label="Team">
      <header className="pane-bar">
        <h2 className="grow">Team</h2>
        <IconButton label="Edit the team" Icon={Workflow} onClick={() => showLayout('build')} />
      </header>
      <ul>
        {agents.map((agent) => {
          const { id } = agent;
          const task = tasks.get(id);
          function open(): void {
            if (run && task) return showMoment({ runId: run.run_id, seq: task.seq });
            showLayout('build');
            select({ type: 'agent', id });
          }
          return (
            <li key={id}>
              <button type="button" className="row hoverable" onClick={open}>
                <Avatar agent={agent} large />
                <span className="grow">
                  <span className="row">
                    <strong className="clip">{nameOf(agent)}</strong>
                    {id === lead && <Crown aria-label="Lead" />}
                    <span className="grow" />
                    {run && state && task ? (
                      <TaskStatus runId={run.run_id} task={task} {...activityOf(state, task, run.status)} />
                    ) : (
                      <PhaseStatus phase="idle" label="Idle" />
                    )}
                  </span>
                  <span className="faint clip">
                    {titleOfMessage(task ? textOf(task.request) : (agent.description ?? ''))}
                  </span>
                </span>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
