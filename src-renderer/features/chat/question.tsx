import { type ReactElement, useState } from 'react';
import { splitMessage } from '@domain/files/attached';
import { asText, isSuccess, textOf } from '@domain/messages';
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import type { RunSummary } from '@protocol/events/events';
import { attempt } from '../../state/toasts';
import { AgentTag, agentIn } from '../../ui/agent';
import { Button } from '../../ui/button';
import { Markdown } from '../../ui/markdown';
import { Chip, PATTERNS } from '../../ui/patterns';
import { toned } from '../../ui/tone';
import { answerQuestion } from './respond';
import { SaidFiles } from './said';

function Answered({ message }: { message: string }): ReactElement {
  const { words, files } = splitMessage(message);
  return (
    <div>
      <p className="faint plain-text">You answered: {words}</p>
      <SaidFiles files={files} />
    </div>
  );
}

export function Question({
  run,
  state,
  task,
}: {
  run: RunSummary;
  state: RunState;
  task: Task;
}): ReactElement {
  const { request, reply } = task;
  const options = Array.isArray(request.content.options) ? request.content.options.map(asText) : [];
  const [typed, setTyped] = useState('');
  const answer = (text: string): void => void attempt(answerQuestion(run, task.id, text));

  return (
    <form
      className="card stack"
      aria-label={`Question from ${state.nameOf(request.sender_id)}`}
      data-open={!reply}
      style={toned(PATTERNS.question.tone)}
      onSubmit={(event) => {
        event.preventDefault();
        answer(typed.trim());
      }}
    >
      <header className="row">
        <AgentTag agent={agentIn(state, request.sender_id)} />
        <Chip {...PATTERNS.question} />
      </header>
      <Markdown text={textOf(request)} />
      {reply &&
        (isSuccess(reply) ? <Answered message={textOf(reply)} /> : <p className="faint">Not answered.</p>)}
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
          <input
            className="input"
            aria-label="Your answer"
            placeholder="Your answer"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button type="submit" look="primary" disabled={typed.trim() === ''}>
            Answer
          </Button>
        </div>
      )}
    </form>
  );
}
