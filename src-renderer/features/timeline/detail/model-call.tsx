// What a model was given, and what it wrote, with nothing formatted away.
import type { ReactElement } from 'react';
import { callsIn, describeParts, resultsIn, textIn, thinkingIn } from '@domain/parts';
import type { ChatMessage } from '@protocol/team/model';
import type { RowDetail } from '@protocol/views/trace';
import { CopyButton } from '../../../ui/controls/button';
import { Callout } from '../../../ui/states';
import { counted } from '../../../ui/text/format';
import type { DetailProps } from '../parts';
import { Passage, asPlain } from './passage';

function Turn({ message: { role, parts } }: { message: ChatMessage }): ReactElement {
  const tools = resultsIn(parts)
    .map(({ name }) => name)
    .join(', ');
  const thinking = thinkingIn(parts);
  return (
    <>
      {thinking && <Passage title={`${role}: thinking`} text={thinking} />}
      <Passage title={tools ? `${role}: ${tools}` : role} text={describeParts(parts, asPlain)} />
    </>
  );
}

export function PromptView({ detail }: DetailProps): ReactElement | null {
  const { prompt, event, missing_turns } = detail;
  if (!prompt) return null;
  const { messages, tools, format } = prompt;
  const shortened = event.type === 'step_started' && event.input.kind === 'model' && event.input.shortened;
  return (
    <div className="detail-body stack">
      <div className="row faint">
        <span className="grow">
          {counted(messages.length, 'message')}
          {tools && `, ${counted(tools.length, 'tool')}`}
          {format && ', a schema for the reply'}
        </span>
        <CopyButton label="Copy the prompt as JSON" text={() => asPlain(prompt)} />
      </div>
      {shortened && (
        <Callout tone="amber" message="Shortened to fit the context" hint={`Here, ${shortened}.`} />
      )}
      {missing_turns && (
        <Callout
          tone="amber"
          message={`The prompt also held ${counted(missing_turns, 'earlier turn')}, since deleted.`}
        />
      )}
      {messages.map((message, at) => (
        <Turn key={at} message={message} />
      ))}
      {tools && <Passage title="Tools" text={asPlain(tools)} />}
      {format && <Passage title="Schema of the reply" text={asPlain(format)} />}
    </div>
  );
}

function ModelOutput({ outcome }: Pick<RowDetail, 'outcome'>): ReactElement {
  if (outcome?.kind === 'error') return <Callout {...outcome.problem} />;
  if (outcome?.kind !== 'reply') return <p className="faint">The model has not replied.</p>;
  const { parts, cut_short } = outcome.reply;
  const [thinking, text, calls] = [thinkingIn(parts), textIn(parts), callsIn(parts)];
  return (
    <>
      {cut_short && <Callout tone="amber" message="The reply stopped at the token limit." />}
      {thinking && <Passage title="Thinking" text={thinking} />}
      {(text || calls.length === 0) && <Passage title="Text" text={text} />}
      {calls.length > 0 && <Passage title="Tool calls" text={describeParts(calls, asPlain)} />}
    </>
  );
}

export function RawOutput({ detail: { outcome } }: DetailProps): ReactElement {
  return (
    <div className="detail-body stack">
      <ModelOutput outcome={outcome} />
    </div>
  );
}
