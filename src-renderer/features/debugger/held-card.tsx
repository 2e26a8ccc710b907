import { ArrowRight, ChevronLeft, ChevronRight, CircleDot, Pause, Play, StepForward } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { asText, parametersOf } from '@domain/messages';
import { nameOf } from '@domain/team/agents';
import { Button, IconButton } from '../../ui/controls/button';
import { Fold } from '../../ui/controls/fold';
import { AgentTag, agentIn } from '../../ui/looks/agent';
import { Status } from '../../ui/looks/phase';
import { type Debugged, proceed, step, useDebugged } from './controls';
import { type Draft, draftOf, interventionOf } from './draft';
import { MessageEditor } from './message-editor';
import { draftKey, dropDraftsOfEndedRuns, useDebugger } from './store';

function Pager({ holds, hold }: Debugged): ReactElement {
  const at = holds.findIndex((one) => one === hold);
  const turn = (by: number): void =>
    void useDebugger.setState({ chosen: holds.at((at + by) % holds.length)?.held.message.message_id });
  return (
    <span className="row held-pager faint">
      <IconButton label="Previous held message" Icon={ChevronLeft} onClick={() => turn(-1)} />
      {at + 1} of {holds.length}
      <IconButton label="Next held message" Icon={ChevronRight} onClick={() => turn(1)} />
    </span>
  );
}

/** Stands above the message box while the run is halted: the held message, and the ways on. */
export function HeldCard(): ReactElement | null {
  const debugged = useDebugged();
  const { drafts, releasing } = useDebugger();
  const runId = debugged?.run.run_id;
  useEffect(() => void dropDraftsOfEndedRuns(), [runId]);
  if (!debugged?.state.isHalted()) return null;
  const { run, state, holds, hold } = debugged;
  const message = hold?.held.message;
  const key = draftKey(run.run_id, message?.message_id ?? '');
  const draft = message && (drafts[key] ?? draftOf(message));
  const change = (next: Draft): void => void useDebugger.setState({ drafts: { ...drafts, [key]: next } });
  const ready = !message || !draft || interventionOf(message, draft).ok;
  const context = message && draft?.action === 'send' && !draft.json && asText(parametersOf(message).context);
  const atBreakpoint = hold?.held.cause === 'breakpoint';

  return (
    <section className="held-card stack" aria-label="Held message" aria-busy={releasing.includes(key)}>
      <header className="row">
        <output className="grow row">
          <Status
            label={atBreakpoint ? 'Held at a breakpoint' : hold ? 'Held' : 'Paused'}
            Icon={atBreakpoint ? CircleDot : Pause}
            tone="amber"
          />
        </output>
        {holds.length > 1 && <Pager {...debugged} />}
      </header>
      {message && draft ? (
        <>
          <div className="row held-route">
            <AgentTag agent={agentIn(state, message.sender_id)} />
            <ArrowRight className="faint" aria-label="to" />
            <AgentTag agent={agentIn(state, message.receiver_id)} />
            <code className="faint">{message.performative}</code>
          </div>
          {context && (
            <Fold className="held-context faint" summary="Context that goes with it">
              <p className="plain-text thread">{context}</p>
            </Fold>
          )}
          <MessageEditor
            message={message}
            agents={[...state.agents.values()].filter(({ id }) => !state.helpers.has(id))}
            named={(id) => nameOf(agentIn(state, id))}
            draft={draft}
            onChange={change}
          />
        </>
      ) : (
        <p className="faint">
          No new model call or skill begins. What is under way finishes, and its message is held.
        </p>
      )}
      <footer className="row">
        <span className="field-note grow">Time-outs stand still.</span>
        <Button Icon={StepForward} disabled={!ready} onClick={() => step(debugged)}>
          Step
        </Button>
        <Button look="primary" Icon={Play} disabled={!ready} onClick={() => proceed(debugged)}>
          Continue
        </Button>
      </footer>
    </section>
  );
}
