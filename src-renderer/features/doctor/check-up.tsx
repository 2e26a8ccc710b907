import { CircleCheck, CircleMinus, CircleX, LoaderCircle, Stethoscope, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { describeFindings, verdictOn } from '@domain/words/doctor';
import { type Finding, LINKS, PARTS, PART_TITLES, type Part } from '@protocol/views/doctor';
import { api } from '../../bridge/api';
import { type Answer, answerOf } from '../../bridge/use-call';
import { syncTeam, useTeam } from '../../entities/team/store';
import { Button, CopyButton, CopyLine } from '../../ui/controls/button';
import type { Look } from '../../ui/looks/patterns';
import { Status } from '../../ui/looks/phase';
import { toned } from '../../ui/looks/tone';
import { Callout, Empty } from '../../ui/states';
import './check-up.css';

const LOOKS: Record<Finding['status'], Look> = {
  ok: { label: 'Works', Icon: CircleCheck, tone: 'green' },
  warning: { label: 'Warning', Icon: TriangleAlert, tone: 'amber' },
  failed: { label: 'Failed', Icon: CircleX, tone: 'red' },
  skipped: { label: 'Not tested', Icon: CircleMinus, tone: 'slate' },
};

interface Report {
  /** The open team when the check began. Another team's report is not shown. */
  teamPath?: string;
  parts?: Partial<Record<Part, Answer<Finding[]>>>;
}

/** The report outlasts its tab, so that the user can fix a setting and come back to it. */
const useReport = create<Report>(() => ({}));

async function check(): Promise<void> {
  const teamPath = useTeam.getState().file?.path;
  useReport.setState({ teamPath, parts: {} });
  await syncTeam();
  const team_path = useTeam.getState().file?.trusted ? teamPath : undefined;
  for (const part of PARTS) {
    const answer = await answerOf(api.call('doctor.check', { part, team_path }));
    if (useReport.getState().teamPath !== teamPath) return;
    useReport.setState(({ parts }) => ({ parts: { ...parts, [part]: answer } }));
  }
}

function Row({ link, status, detail, problem }: Finding): ReactElement {
  const { Icon, label, tone } = LOOKS[status];
  return (
    <li className="finding" data-status={status} style={toned(tone)}>
      <Icon className="sign">
        <title>{label}</title>
      </Icon>
      <h4>{LINKS[link]}</h4>
      <div>
        <p className="plain-text">{detail}</p>
        {problem?.hint && <p className="finding-hint">{problem.hint}</p>}
        {problem?.command && <CopyLine text={problem.command} />}
      </div>
    </li>
  );
}

export function CheckUp(): ReactElement {
  const { teamPath, parts } = useReport();
  const file = useTeam((store) => store.file);
  if (!parts || teamPath !== file?.path) {
    const subject = file?.trusted ? 'this team’s models and skills' : 'the default model';
    return (
      <Empty
        Icon={Stethoscope}
        title="Find what does not work"
        text={`Tests the data folder, an agent, and ${subject}, and names the mend for each fault. It makes one short call to each model.`}
      >
        <Button look="primary" onClick={() => void check()}>
          Run the check-up
        </Button>
      </Empty>
    );
  }
  const current = PARTS.find((part) => !parts[part]);
  const findings = PARTS.flatMap((part) => parts[part]?.value ?? []);
  const verdict = PARTS.some((part) => parts[part]?.problem)
    ? 'Not all could be tested.'
    : verdictOn(findings);
  return (
    <>
      <div className="row">
        <output className="grow verdict">
          {current ? (
            <Status
              Icon={LoaderCircle}
              tone="indigo"
              label={`Testing ${PART_TITLES[current].toLowerCase()}…`}
            />
          ) : (
            verdict
          )}
        </output>
        <CopyButton label="Copy report" text={() => describeFindings(findings)} />
        <Button disabled={current !== undefined} onClick={() => void check()}>
          Check again
        </Button>
      </div>
      {PARTS.map((part) => {
        const { value, problem } = parts[part] ?? {};
        if (problem) return <Callout key={part} {...problem} />;
        return (
          value && (
            <ul key={part} className="findings outlined" aria-label={PART_TITLES[part]}>
              {value.map((finding, at) => (
                <Row key={at} {...finding} />
              ))}
            </ul>
          )
        );
      })}
    </>
  );
}
