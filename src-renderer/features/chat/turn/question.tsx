import { type ReactElement, useState } from 'react';
import { splitMessage } from '@domain/files/attached';
import { asText, isSuccess, textOf } from '@domain/messages';
import { Button } from '../../../ui/controls/button';
import { Form, TextBox } from '../../../ui/controls/fields';
import { AgentTag, agentIn } from '../../../ui/looks/agent';
import { Chip, PATTERNS } from '../../../ui/looks/patterns';
import { toned } from '../../../ui/looks/tone';
import { orToast } from '../../../ui/overlays/toasts';
import { Markdown } from '../../../ui/text/markdown';
import { answerQuestion } from '../send';
import type { InTask } from './in-run';
import { MessageFiles } from './user-message';

function Answered({ runId, message }: { runId: string; message: string }): ReactElement {
  const { words, files } = splitMessage(message);
  return (
    <div>
      <p className="faint plain-text">You answered: {words}</p>
      <MessageFiles runId={runId} files={files} />
    </div>
  );
}

export function Question({ run, state, task }: InTask): ReactElement {
  const { request, reply } = task;
  const options = Array.isArray(request.content.options) ? request.content.options.map(asText) : [];
  const [typed, setTyped] = useState('');
  const answer = (text: string): void => void orToast(answerQuestion(run, task.id, text));

  return (
    <Form
      className="card stack box"
      aria-label={`Question from ${state.nameOf(request.sender_id)}`}
      data-open={!reply}
      style={toned(PATTERNS.question.tone)}
      onSubmit={() => answer(typed.trim())}
    >
      <header className="row">
        <AgentTag agent={agentIn(state, request.sender_id)} />
        <Chip {...PATTERNS.question} />
      </header>
      <Markdown text={textOf(request)} />
      {reply &&
        (isSuccess(reply) ? (
          <Answered runId={run.run_id} message={textOf(reply)} />
        ) : (
          <p className="faint">Not answered.</p>
        ))}
      {!reply && options.length > 0 && (
        <div className="row options">
          {options.map((option, index) => (
            <Button key={index} onClick={() => answer(option)}>
              {option}
            </Button>
          ))}
        </div>
      )}
      {!reply && (
        <div className="row">
          <TextBox aria-label="Your answer" placeholder="Your answer" value={typed} onText={setTyped} />
          <Button type="submit" look="primary" disabled={typed.trim() === ''}>
            Answer
          </Button>
        </div>
      )}
    </Form>
  );
}
