import { ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { missingInputs, valuesOf } from '@domain/team/inputs';
import { useCall } from '../../../bridge/use-call';
import { useChat } from '../../../entities/chat/store';
import { useTeam } from '../../../entities/team/store';
import { TextField } from '../../../ui/controls/fields';
import { inputsKey, typeInput, useInputs } from './input-values';
import './inputs.css';

function Fields({ chatId }: { chatId: string | null }): ReactElement | null {
  const team = useTeam((store) => store.team);
  const runCount = useChat(({ runs }) => runs.length);
  const typed = useInputs((all) => all[inputsKey(chatId)]);
  const { value: earlier } = useCall(
    'chat.inputs',
    { chat_id: chatId ?? '' },
    (notice) => notice.type === 'run' && notice.run.chat_id === chatId && notice.run.status !== 'running',
  );
  if (!earlier) return null;
  const kept = new Map(Object.entries(valuesOf(team, earlier)));
  const shown = new Map([...kept, ...Object.entries(typed ?? {})]);
  const missing = missingInputs(team, valuesOf(team, typed, earlier));
  return (
    <details
      className="run-inputs"
      open={runCount === 0 || missingInputs(team, valuesOf(team, earlier)).length > 0}
    >
      <summary>
        <ChevronRight className="chevron" />
        Inputs
        <span className="faint clip">
          {missing.length > 0 ? `${missing.length} to fill in` : [...shown.values()].join(' · ')}
        </span>
      </summary>
      <div className="stack">
        {Object.entries(team.inputs ?? {}).map(([name, input]) => (
          <TextField
            key={name}
            multiline
            label={name}
            note={input?.description}
            placeholder={kept.get(name)}
            value={shown.get(name)}
            onChange={(value) => {
              typeInput(chatId, name, value);
              useChat.setState({ problem: null });
            }}
          />
        ))}
      </div>
    </details>
  );
}

/** Asks for the team's inputs, above the message box. */
export function RunInputs(): ReactElement | null {
  const hasInputs = useTeam(({ team }) => Object.keys(team.inputs ?? {}).length > 0);
  const chatId = useChat((store) => store.chatId);
  return hasInputs ? <Fields key={chatId} chatId={chatId} /> : null;
}
