import { Braces } from 'lucide-react';
import { type ReactElement, useId } from 'react';
import { isRequest } from '@domain/messages';
import { nameOf } from '@domain/team/agents';
import { type Message, USER } from '@protocol/hiacp';
import type { Agent } from '@protocol/team/team';
import { IconButton } from '../../ui/controls/button';
import { Select, TextBox } from '../../ui/controls/fields';
import { type Draft, interventionOf, switched } from './draft';

interface EditorProps {
  message: Message;
  /** Whom it can be sent to. */
  agents: Agent[];
  named: (id: string) => string;
  draft: Draft;
  onChange: (draft: Draft) => void;
}

function droppingMeans(message: Message, named: EditorProps['named']): string {
  const [sender, receiver] = [named(message.sender_id), named(message.receiver_id)];
  const asker = isRequest(message) ? message.sender_id : message.receiver_id;
  if (!isRequest(message) && message.in_reply_to === undefined) return `${receiver} never gets this message.`;
  const ending = asker === USER ? 'The run fails' : `${named(asker)} is told that the request failed`;
  return isRequest(message)
    ? `${receiver} never gets the request. ${ending}, unless a backup takes over.`
    : `${sender}'s reply is thrown away. ${ending}.`;
}

function Receiver({ message, agents, named, draft, onChange }: EditorProps): ReactElement {
  const others = agents.filter(({ id }) => id !== message.sender_id && id !== message.receiver_id);
  const options = [
    [message.receiver_id, named(message.receiver_id)] as const,
    ...others.map((agent) => [agent.id, nameOf(agent)] as const),
  ];
  return (
    <label className="row">
      <span className="faint">To</span>
      <Select
        className="grow"
        aria-label="Send to"
        options={options}
        value={draft.to}
        onChange={(to = draft.to) => onChange({ ...draft, to })}
      />
    </label>
  );
}

/** Edit a message or send it elsewhere, answer it by hand, or drop it. */
export function MessageEditor(props: EditorProps): ReactElement {
  const { message, named, draft, onChange } = props;
  const id = useId();
  const isReply = message.in_reply_to !== undefined;
  const actions: [Draft['action'], string][] = [
    ['send', 'Send'],
    ['answer', 'Answer by hand'],
    ['drop', 'Drop'],
  ];
  const other = switched(message, draft);
  const result = interventionOf(message, draft);
  const fault = draft.action === 'send' && !result.ok ? result.problem.message : undefined;
  const answerer = named(isReply ? message.sender_id : message.receiver_id);
  return (
    <div className="message-editor stack">
      <div className="row">
        <fieldset className="choices grow" aria-label="What to do with the message">
          {actions
            .filter(([action]) => action !== 'answer' || isReply || isRequest(message))
            .map(([action, label]) => (
              <label key={action} className="tab" data-state={action === draft.action ? 'active' : undefined}>
                <input
                  type="radio"
                  name={id}
                  checked={action === draft.action}
                  onChange={() => onChange({ ...draft, action })}
                />
                {label}
              </label>
            ))}
        </fieldset>
        {draft.action === 'send' && (
          <IconButton
            label="Edit as JSON"
            Icon={Braces}
            aria-pressed={draft.json}
            disabled={!other}
            onClick={() => other && onChange(other)}
          />
        )}
      </div>
      {draft.action === 'send' && (
        <>
          <TextBox
            multiline
            aria-label={draft.json ? 'Content' : 'Text'}
            aria-invalid={fault !== undefined}
            data-json={draft.json}
            spellCheck={false}
            value={draft.typed}
            onText={(typed) => onChange({ ...draft, typed })}
          />
          {fault && (
            <p className="field-note" role="alert">
              {fault}
            </p>
          )}
          {!isReply && <Receiver {...props} />}
        </>
      )}
      {draft.action === 'answer' && (
        <TextBox
          multiline
          aria-label="Answer"
          placeholder={`Answer in place of ${answerer}`}
          value={draft.answer}
          onText={(answer) => onChange({ ...draft, answer })}
        />
      )}
      {draft.action === 'drop' && <p className="faint">{droppingMeans(message, named)}</p>}
    </div>
  );
}
