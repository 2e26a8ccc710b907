import { ArrowUp, ChevronDown, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useRef } from 'react';
import { toProblem } from '@domain/problem';
import { nameOf } from '@domain/team/agents';
import { CALLER_CHAT_PREFIX } from '@protocol/frames/outside';
import { api } from '../../../bridge/api';
import { changeDraft, draftOf } from '../../../entities/chat/drafts';
import { chatKey, runningIn, talkTo, useChat, useChatKey, useDraft } from '../../../entities/chat/store';
import { removeFiles } from '../../../entities/chat/unsent-files';
import { useRun } from '../../../entities/run/store';
import { teamPath, useTeam } from '../../../entities/team/store';
import { FreeSpaceButton, isDiskFull } from '../../../entities/window/free-space';
import { ProblemCallout } from '../../../entities/window/problem-callout';
import { Button } from '../../../ui/controls/button';
import { isSendKey } from '../../../ui/controls/keys';
import { AgentTag, Avatar } from '../../../ui/looks/agent';
import { Menu, MenuItem, MenuNote } from '../../../ui/overlays/menu';
import { answerQuestion, send, sendStep } from '../send';
import { ApprovalShortcut } from '../turn/approval';
import { ModelMenu } from './model-menu';
import { useReceiver } from './receiver';
import { AttachButton, UploadList } from './upload-controls';
import { addFiles, useUploads, withFiles } from './uploads';

/** The model loads while the user types. If it cannot, the run will say why. */
function loadModelOf(agent_id: string): void {
  api.call('models.load', { team_path: teamPath(), agent_id }).catch(() => {});
}

export function Composer(): ReactElement {
  const chat = useChat();
  const { sending, problem, focusCount } = chat;
  const key = useChatKey();
  const { text: draft, to: chosen } = useDraft();
  const { agents, lead } = useTeam(({ team }) => team);
  const running = runningIn(chat);
  const receiver = useReceiver();
  const waiting = running ?? chat.runs.at(-1);
  const { state } = useRun(waiting?.run_id);
  const [first, second] = state?.openQuestions() ?? [];
  // With two questions open, or another agent chosen to talk to, a message is not plainly an answer.
  const isAnswer = first && !second && [undefined, waiting?.to, first.request.sender_id].includes(chosen);
  const asker = isAnswer ? state?.nameOf(first.request.sender_id) : undefined;
  const files = useUploads();
  const canSend = receiver !== undefined && !sending && (draft.trim() !== '' || files.length > 0);

  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focusCount === 0) return;
    box.current?.focus();
    // Otherwise the next team's message box would take the focus too.
    useChat.setState({ focusCount: 0 });
  }, [focusCount]);

  async function deliver(text: string, to: string): Promise<boolean | undefined> {
    if (!isAnswer || !waiting) return send(text, to);
    useChat.setState({ sending: true, problem: null });
    const failure = await answerQuestion(waiting, first.id, text).then(() => null, toProblem);
    useChat.setState({ sending: false, problem: failure });
    return !failure;
  }

  /** Nothing, if the user has gone to another chat meanwhile. */
  async function attach(): Promise<string | undefined> {
    const path = teamPath();
    // In an outside caller's chat, a message that joins no run begins a new chat.
    const isNew = !running && !isAnswer && chat.chatId?.startsWith(CALLER_CHAT_PREFIX);
    const text = await withFiles(draft.trim(), files, isNew ? undefined : (chat.chatId ?? undefined));
    return path === teamPath() && chat.chatId === useChat.getState().chatId ? text : undefined;
  }

  async function submit(): Promise<void> {
    if (!canSend) return;
    const text = files.length > 0 ? await sendStep(attach) : draft.trim();
    if (!text || !(await deliver(text, receiver.id))) return;
    removeFiles(files);
    // Whatever was typed while the message was on its way stays. A first message has moved the draft to its chat.
    for (const place of chat.chatId === null ? [key, chatKey()] : [key]) {
      const now = draftOf(place).text;
      if (now.startsWith(draft)) changeDraft(place, { text: now.slice(draft.length) });
    }
  }

  function invitation(): string {
    if (asker) return `Answer ${asker}`;
    if (running) return 'Add a message to this run';
    if (receiver) return `Message ${nameOf(receiver)}`;
    return agents.length > 0 ? 'Choose a lead first' : 'Add an agent first';
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isSendKey(event)) return;
    event.preventDefault();
    void submit();
  }

  return (
    <>
      {problem && <ProblemCallout {...problem}>{isDiskFull(problem) && <FreeSpaceButton />}</ProblemCallout>}
      <div className="composer" data-running={Boolean(running)}>
        <UploadList />
        <textarea
          ref={box}
          aria-label="Message"
          placeholder={invitation()}
          value={draft}
          onChange={({ target }) => {
            changeDraft(key, { text: target.value });
            if (draft === '' && receiver && !running) loadModelOf(receiver.id);
            if (problem) useChat.setState({ problem: null });
          }}
          onKeyDown={onKeyDown}
          onPaste={({ clipboardData }) => {
            // A spreadsheet copies its cells as a picture too, and there the text is meant.
            if (clipboardData.files.length > 0 && !clipboardData.types.includes('text/plain'))
              addFiles([...clipboardData.files]);
          }}
        />
        <div className="row">
          {receiver && (
            <Menu
              trigger={
                <Button look="quiet" className="receiver" aria-label={`Talk to: ${nameOf(receiver)}`}>
                  <AgentTag agent={receiver} />
                  <ChevronDown />
                </Button>
              }
            >
              <MenuNote>Talk to</MenuNote>
              {agents.map((agent) => (
                <MenuItem
                  key={agent.id}
                  icon={<Avatar agent={agent} />}
                  label={nameOf(agent)}
                  detail={agent.id === lead ? 'Lead' : undefined}
                  current={agent === receiver}
                  onSelect={() => talkTo(agent.id)}
                />
              ))}
            </Menu>
          )}
          <ModelMenu />
          <span className="faint clip grow">{asker && draft !== '' && `Answers ${asker}`}</span>
          {state?.openApprovals()[0] && <ApprovalShortcut />}
          <AttachButton />
          {running && (
            <Button
              Icon={Square}
              className="stop"
              onClick={() => api.call('run.stop', { run_id: running.run_id })}
            >
              Stop
            </Button>
          )}
          <Button
            look="primary"
            className="icon"
            Icon={ArrowUp}
            aria-label="Send"
            disabled={!canSend}
            onClick={() => void submit()}
          />
        </div>
      </div>
    </>
  );
}
