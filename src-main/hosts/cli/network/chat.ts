// `muster chat`: talks to an agent that runs in another terminal.
import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { localAddress, sayHello } from '../../../bus/remote/client';
import { identityOf } from '../../../bus/remote/keys';
import { formatAddress } from '../../../domain/addresses';
import { isCheckChat } from '../../../domain/checks';
import { ProblemError, describeProblem, problem, toProblem } from '../../../domain/problem';
import { readStart } from '../../../domain/run-feed';
import type { Api, Input } from '../../../protocol/api';
import type { Delta, RunEvent, RunSummary } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import type { Problem } from '../../../protocol/problem';
import type { Address } from '../../../team-files/standalone';
import { dataFolder } from '../../home';
import { EXIT, oneLine, tell } from '../output';
import { RunFollower } from '../runs/follow';
import { allRuns } from '../runs/lookup';
import { tellOfHostedModels } from '../runs/open';
import { describeEvent, warningLines } from '../runs/progress';
import { report } from '../runs/run';
import { ChatStream } from './chat-stream';
import { pipedMessages } from './piped';

/** An agent that was started a moment ago is waited for. */
const WAIT_MS = 10_000;
const RETRY_MS = 200;
const TURNS_SHOWN = 5;

export interface ChatOptions extends Address {
  new?: boolean;
  whole?: boolean;
  allow?: string[];
}

interface ChatTarget {
  team_path: string;
  to: string;
}

async function findTarget({ host, port }: Address): Promise<ChatTarget> {
  const dial = localAddress(identityOf(dataFolder()), host, port);
  const address = formatAddress(host, port);
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), WAIT_MS);
  let cause: Problem = problem('not_found', `No agent answers at ${address}.`, {
    hint: 'Start one with "muster start --config FILE", and give its collaboration.port.',
  });
  const onWrongKey = (): void => {
    cause = problem('not_found', `What listens at ${address} is no agent of this data folder.`);
    giveUp.abort();
  };
  try {
    for (;;) {
      try {
        const { team_path = '', agent_id = '' } = await sayHello(
          dial,
          { role: 'chat' },
          giveUp.signal,
          onWrongKey,
        );
        return { team_path, to: agent_id };
      } catch (error) {
        if (giveUp.signal.aborted) throw new ProblemError(cause);
        cause = toProblem(error);
        if (!cause.retryable) throw error;
        await sleep(RETRY_MS);
      }
    }
  } finally {
    clearTimeout(timer);
  }
}

/** The turns of the latest chat with this agent, oldest first. */
async function lastChat(api: Api, { team_path, to }: ChatTarget): Promise<RunSummary[]> {
  const runs = await allRuns(api);
  const last = runs.find((run) => run.team_path === team_path && run.to === to && !isCheckChat(run.chat_id));
  return runs.filter(({ chat_id }) => chat_id === last?.chat_id).toReversed();
}

function isWorthTelling(event: RunEvent): boolean {
  if (event.type === 'message') return event.message.sender_id !== USER;
  if (event.type === 'step_started') return event.input.kind === 'tool';
  return event.type === 'warning' || event.type === 'agent_died';
}

async function takeTurn(api: Api, input: Input<'run.start'>): Promise<{ run: RunSummary; code: number }> {
  const early: Delta[] = [];
  let take = (deltas: Delta[]): void => void early.push(...deltas);
  const unsubscribe = api.subscribe((notice) => notice.type === 'deltas' && take(notice.deltas));
  try {
    await tellOfHostedModels(api, input.team_path);
    const { run_id } = await api.call('run.start', input);
    const state = await readStart(api, run_id);
    const stream = new ChatStream(state);
    take = (deltas) => {
      for (const delta of deltas) if (delta.run_id === run_id) stream.take(delta);
      stream.flush();
    };
    take(early);
    const describe = (event: RunEvent): string | undefined => {
      stream.flush();
      const line = isWorthTelling(event) ? describeEvent(event, state) : undefined;
      if (line || event.type === 'approval_requested') stream.endLine();
      return line && `  ${oneLine(line, 140)}`;
    };
    const run = await new RunFollower(api, run_id, state, false, describe).follow(true);
    stream.finish(run.answer);
    if (run.status === 'completed') for (const line of warningLines(state)) tell(line);
    return { run, code: run.status === 'completed' ? EXIT.done : report(run, state, false) };
  } finally {
    unsubscribe();
  }
}

/** The terminal is read only between turns, since a turn may ask questions of its own. */
async function* typedLines(history: string[]): AsyncIterable<string> {
  for (;;) {
    const terminal = createInterface({
      input: process.stdin,
      output: process.stderr,
      history,
      historySize: 1000,
    });
    const lines: string[] = [];
    // A paste of several lines comes at once, and is one message.
    terminal.on('line', (line) => lines.push(line) === 1 && setImmediate(() => terminal.close()));
    terminal.once('SIGINT', () => terminal.close());
    terminal.setPrompt('You: ');
    const closed = new Promise((resolve) => terminal.once('close', resolve));
    terminal.prompt();
    await closed;
    if (lines.length === 0) return tell('');
    yield [...lines, terminal.line].join('\n');
  }
}

export async function chat(api: Api, options: ChatOptions): Promise<number> {
  const target = await findTarget(options);
  const turns = options.new ? [] : await lastChat(api, target);
  const typed = process.stdin.isTTY && !options.whole;
  let chat_id = turns[0]?.chat_id;
  if (typed) {
    tell(`You are talking to ${target.to}. /new begins a new chat, and Ctrl-D leaves.`);
    for (const { prompt, answer } of turns.slice(-TURNS_SHOWN))
      tell(`\nYou: ${oneLine(prompt, 300)}\n${oneLine(answer ?? '(no answer)', 300)}`);
    tell('');
  }
  const history = turns.map(({ prompt }) => oneLine(prompt, 1000)).toReversed();
  try {
    for await (const line of typed ? typedLines(history) : pipedMessages(process.stdin, options.whole)) {
      const prompt = line.trim();
      if (/^\/(exit|quit)$/i.test(prompt)) break;
      if (/^\/new$/i.test(prompt)) chat_id = undefined;
      if (/^(\/new)?$/i.test(prompt)) continue;
      try {
        const { run, code } = await takeTurn(api, { ...target, prompt, chat_id, allow: options.allow });
        chat_id = run.chat_id;
        // A run that is still going on means that this command was told to end.
        if (code !== EXIT.done && (!typed || run.status === 'running')) return code;
      } catch (error) {
        if (!typed) throw error;
        tell(describeProblem(toProblem(error)));
      }
      if (typed) tell('');
    }
    return EXIT.done;
  } finally {
    process.stdin.destroy();
  }
}
