import { Play, Square } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { nameOf } from '@domain/team/agents';
import type { SkillTrial } from '@protocol/api';
import type { SkillInfo } from '@protocol/team/skill';
import { api } from '../../bridge/api';
import { type Answer, answerOf } from '../../bridge/use-call';
import { syncTeam, teamPath, useTeam } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { Form, SelectField } from '../../ui/controls/fields';
import { PhaseStatus } from '../../ui/looks/phase';
import { SkillResult } from '../../ui/looks/skill-result';
import { orToast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { duration } from '../../ui/text/format';
import { Verbatim } from '../../ui/text/verbatim';
import { ParameterField, argumentsOf, parametersOf } from './parameters';

const stop = (): void => void orToast(api.call('skill.stop', {}));

function Outcome({ trial: { outcome, log, milliseconds } }: { trial: SkillTrial }): ReactElement {
  const label = `${outcome.ok ? 'Done in' : 'Ended after'} ${duration(milliseconds)}`;
  return (
    <section className="stack outcome" aria-label="Outcome">
      <PhaseStatus phase={outcome.ok ? 'done' : 'failed'} label={label} />
      {outcome.ok ? <SkillResult result={outcome.value.result} /> : <Callout {...outcome.problem} />}
      {outcome.ok && outcome.value.files.length > 0 && (
        <p className="field-note">
          In the workspace: {outcome.value.files.map(({ path }) => path).join(', ')}
        </p>
      )}
      {log.length > 0 && (
        <>
          <h3 className="caption">Log</h3>
          <Verbatim label="Log" text={log.map(({ text }) => text).join('\n')} />
        </>
      )}
    </section>
  );
}

interface TrialProps {
  skill: SkillInfo;
  agentId?: string;
  /** Saves the editor's text first, and gives the skill as it then is. Without one, nothing is tried. */
  prepare?: (skill: SkillInfo) => Promise<SkillInfo | undefined>;
}

/** Runs one skill alone, with no model in between. */
export function Trial({ skill, agentId: firstAgent, prepare }: TrialProps): ReactElement {
  const agents = useTeam(({ team }) => team.agents);
  const [agentId, setAgentId] = useState(firstAgent);
  const [typed, setTyped] = useState(new Map<string, string>());
  const [running, setRunning] = useState(false);
  const [ended, setEnded] = useState<Answer<SkillTrial>>({});
  const parameters = parametersOf(skill.parameters);
  useEffect(() => stop, []);

  async function run(): Promise<void> {
    if (running) return;
    setEnded({});
    setRunning(true);
    const [saved] = await Promise.all([prepare ? prepare(skill) : skill, syncTeam()]);
    if (saved) {
      const input = { name: saved.name, arguments: argumentsOf(parametersOf(saved.parameters), typed) };
      const tried = api.call('skill.try', { ...input, team_path: teamPath(), agent_id: agentId });
      setEnded(await answerOf(tried));
    }
    setRunning(false);
  }

  return (
    <>
      <Form className="stack" aria-label={`Try ${skill.name}`} onSubmit={run}>
        {parameters.map((parameter) => (
          <ParameterField
            key={parameter.name}
            parameter={parameter}
            value={typed.get(parameter.name) ?? ''}
            onChange={(text) => setTyped(new Map(typed).set(parameter.name, text))}
          />
        ))}
        {agents.length > 0 && skill.source !== 'mcp' && skill.source !== 'skill_md' && (
          <SelectField
            label="With the settings and model of"
            placeholder="No agent: the defaults"
            options={agents.map((agent) => [agent.id, nameOf(agent)] as const)}
            value={agentId}
            onChange={setAgentId}
          />
        )}
        <div className="row">
          <Button type="submit" look="primary" Icon={Play} aria-disabled={running}>
            Try it
          </Button>
          {running && (
            <Button Icon={Square} onClick={stop}>
              Stop
            </Button>
          )}
          {running && <PhaseStatus phase="thinking" label="Running" />}
          {!running && skill.effect !== 'read' && (
            <span className="field-note">It acts for real, without asking.</span>
          )}
        </div>
      </Form>
      {ended.problem && <Callout {...ended.problem} />}
      {ended.value && <Outcome trial={ended.value} />}
    </>
  );
}
