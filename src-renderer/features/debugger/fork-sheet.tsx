import { GitBranch, TriangleAlert } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { describeProblem } from '@domain/problem';
import { nameOf } from '@domain/team/agents';
import type { Intervention } from '@protocol/events/debug';
import { USER } from '@protocol/hiacp';
import { EFFECT_PLACES, type ForkPreview } from '@protocol/views/fork';
import { api } from '../../bridge/api';
import { useLoaded } from '../../bridge/use-call';
import { openFork } from '../../entities/chat/store';
import { breakpoints } from '../../entities/team/breakpoints';
import { agentOf } from '../../entities/team/edits';
import { syncTeam } from '../../entities/team/store';
import { showDialog } from '../../entities/window/dialogs';
import type { Moment } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { CheckField, Form } from '../../ui/controls/fields';
import { Sheet } from '../../ui/overlays/sheet';
import { Callout, Pending } from '../../ui/states';
import { counted } from '../../ui/text/format';
import { useAction } from '../../ui/use-action';
import { draftOf, interventionOf } from './draft';
import { MessageEditor } from './message-editor';
import { showSheet } from './store';

const close = (): void => showSheet(null);

async function fork(
  { runId, seq }: Moment,
  current_team: boolean,
  intervention?: Intervention,
): Promise<void> {
  const options = { current_team, intervention, breakpoints: breakpoints() };
  await openFork({ run_id: runId, seq, ...options }, close);
}

function Effects({ effects, more_effects }: ForkPreview): ReactElement {
  if (effects.length === 0)
    return <p className="faint">The run changed nothing outside itself, so there is nothing to undo.</p>;
  return (
    <section className="fork-effects stack" aria-label="Side effects">
      <h3 className="row">
        <TriangleAlert /> Outside its copy, a fork does not undo these side effects
      </h3>
      {Object.entries(EFFECT_PLACES).map(([place, heading]) => {
        const own = effects.filter((effect) => effect.place === place);
        return (
          own.length > 0 && (
            <div key={place}>
              <p className="faint">{heading}</p>
              <ul aria-label={heading}>
                {own.map(({ agent, title }, index) => (
                  <li key={index} className="row">
                    <span className="clip grow" title={title}>
                      {title}
                    </span>
                    <span className="faint clip">{agent}</span>
                  </li>
                ))}
              </ul>
            </div>
          )
        );
      })}
      <p className="faint">
        {more_effects > 0 && `And ${more_effects} more. `}Approvals are asked for again, except where you
        chose “Allow always”.
      </p>
    </section>
  );
}

function CurrentTeam(props: {
  preview: ForkPreview;
  checked: boolean;
  onChange: (on: boolean) => void;
}): ReactElement {
  const { changes, reshaped, team_problem } = props.preview;
  const kept = reshaped ? ' Its agents, edges or skills have changed; the fork keeps the run’s own.' : '';
  if (team_problem)
    return <p className="faint">The fork uses the team as it was. {describeProblem(team_problem)}</p>;
  if (changes.length === 0)
    return <p className="faint">The team’s instructions and models are the same as in this run.{kept}</p>;
  return (
    <CheckField
      label="Use the team’s current instructions and models"
      note={`${changes.join('; ')}.${kept}`}
      checked={props.checked}
      onChange={props.onChange}
    />
  );
}

function ForkForm({ place, preview }: { place: Moment; preview: ForkPreview }): ReactElement {
  const { message, agents, point, reused, changes } = preview;
  const [draft, setDraft] = useState(message && draftOf(message));
  const [current, setCurrent] = useState(changes.length > 0);
  const { busy: forking, problem, run } = useAction();
  const edit = message && draft && interventionOf(message, draft);
  const named = (id: string): string => (id === USER ? 'You' : nameOf(agentOf({ agents }, id)));

  return (
    <Form
      className="fork-form"
      onSubmit={() => edit?.ok !== false && run(() => fork(place, current, edit?.value))}
    >
      <div className="stack">
        <p>
          A new run goes on from <strong>{point}</strong>, in a chat of its own. This run stays as it is.{' '}
          {preview.files}
        </p>
        {message && draft && <MessageEditor {...{ message, agents, named, draft }} onChange={setDraft} />}
        <CurrentTeam preview={preview} checked={current} onChange={setCurrent} />
        <Effects {...preview} />
      </div>
      {problem && (
        <Callout {...problem}>
          {problem.code === 'team_untrusted' && (
            <Button onClick={() => showDialog('trust')}>Review and trust</Button>
          )}
        </Callout>
      )}
      <footer className="row">
        <span className="faint grow">
          Reuses {counted(reused.calls, 'model call')} and {counted(reused.tokens, 'token')}.
        </span>
        <Button onClick={close}>Cancel</Button>
        <Button type="submit" look="primary" Icon={GitBranch} disabled={forking || edit?.ok === false}>
          Fork
        </Button>
      </footer>
    </Form>
  );
}

export function ForkSheet({ runId, seq }: Moment): ReactElement {
  // The engine reads the team's file, which may not have the last keystrokes yet.
  const { value, problem } = useLoaded(`${runId} ${seq}`, () =>
    syncTeam().then(() => api.call('run.fork_preview', { run_id: runId, seq })),
  );
  return (
    <Sheet title="Fork the run" onClose={close}>
      {value ? (
        <ForkForm place={{ runId, seq }} preview={value} />
      ) : (
        <div className="fork-form">{<Pending problem={problem} />}</div>
      )}
    </Sheet>
  );
}
