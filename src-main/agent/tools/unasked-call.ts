import { fail } from '../../domain/problem';
import type { StepOutcome } from '../../protocol/events/step';
import type { ToolCall } from '../../protocol/team/model';
import type { AgentSkills } from '../skills';
import type { TaskConnection } from '../task-connection';
import { TeamworkClient } from './teamwork';

/**
 * A skill call that no model chose, as a step. It is approved as any other. `recover` may give an outcome in the place
 * of what the call throws.
 */
export function callUnasked(
  connection: TaskConnection,
  runner: AgentSkills,
  stepId: string,
  call: ToolCall,
  recover?: (error: unknown) => StepOutcome,
): Promise<StepOutcome> {
  return connection.step(stepId, { kind: 'tool', ...call, skill: true, by_engine: true }, async () => {
    const { skills, faults } = await runner.list({ id: '', skills: [call.name] }, connection.brief.skills);
    const skill =
      skills[0] ?? fail('skill_missing', faults[0]?.problem.message ?? `There is no ${call.name}.`);
    const team = new TeamworkClient(connection, stepId);
    return runner.run(connection, stepId, skill, Object(call.arguments), team).catch(recover);
  });
}
