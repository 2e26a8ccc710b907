import { expect } from 'vitest';
import { assignmentOf } from '../../src-main/agent/prompts/assignment';
import { decodeAgentFrame } from '../../src-main/bus/frames';
import { Channel } from '../../src-main/bus/remote/channel';
import { parseOrRefuse, unpack } from '../../src-main/bus/remote/packets';
import { compose, delegation, failure, inform, problemOf, textOf } from '../../src-main/domain/messages';
import { ProblemError, problem } from '../../src-main/domain/problem';
import { readVerdict } from '../../src-main/domain/run/verdict';
import { AgentFrame, CALLS } from '../../src-main/protocol/frames/agent';
import { Hello } from '../../src-main/protocol/frames/wire';
import { type Body, Message } from '../../src-main/protocol/hiacp';
import { asSamples, fuzz } from './fuzz';

const ENVELOPE = { message_id: 'm', conversation_id: 'c', sender_id: 'a', receiver_id: 'b' };
const BODIES: Body[] = [
  delegation('Write it.', 'task', { context: 'Background', size: 3 }),
  delegation('A draft.', 'review'),
  delegation('A draft.', 'next', { request: 'Write it.' }),
  { performative: 'REQUEST', content: { skill: 'count', parameters: { text: 'one two' } } },
  { performative: 'CFP', content: { question: 'Which?', options: ['A', 'B'] } },
  inform({ approved: true, feedback: 'Good.' }),
  failure(problem('timeout', 'Too late.', { hint: 'Wait longer.' })),
];
const MESSAGES = BODIES.map((body) => compose(ENVELOPE, body, 0));

const task = { run_id: 'r', task_id: 't' };
const call = (name: string, input: object) => ({ type: 'call', id: 1, ...task, name, input });
const reply = {
  parts: [
    { type: 'text', text: 'Hi' },
    { type: 'call', id: 'c', name: 'a', arguments: {} },
  ],
  input_tokens: 1,
  output_tokens: 1,
};
const FRAMES = [
  { type: 'heartbeat' },
  { type: 'log', level: 'info', text: 'Ready.' },
  { type: 'delta', delta: { ...task, step_id: 's', channel: 'text', offset: 0, text: 'Hi' } },
  {
    type: 'register',
    revision: 1,
    agent_id: 'a',
    address: '',
    capabilities: [{ name: 'a', description: '' }],
  },
  call('send', { step_id: 's', message: MESSAGES[0], wait: true }),
  call('begin_step', { step_id: 's', input: { kind: 'tool', name: 'count', arguments: { text: 'a' } } }),
  call('finish_step', { step_id: 's', outcome: { kind: 'reply', reply } }),
  call('search', { capability_name: 'count', limit: 3 }),
];

const profile = {
  agent_id: 'a',
  skills: [{ name: 'count', description: 'Counts.' }],
  traits: { reach: 'registry' },
};
const PACKETS = [
  { type: 'hello', version: 1, hello: { role: 'agent', ...profile } },
  { type: 'hello', version: 1, hello: { role: 'enrol', public_key: 'k'.repeat(40), pass: 'a'.repeat(64) } },
  { type: 'welcome', welcome: { team: 'Team' } },
  { type: 'beat', sent: 2, received: 1, resend: true },
  { type: 'end', problem: problem('session_lost', 'Gone.') },
  ...FRAMES.map((frame) => ({ type: 'data', seq: 1, frame })),
];

function readFrame(text: string): AgentFrame {
  const decoded = decodeAgentFrame(text);
  if (!decoded.ok) throw new ProblemError(decoded.problem);
  return decoded.value;
}

function readCall(frame: AgentFrame): void {
  if (frame.type === 'call') parseOrRefuse<unknown>(CALLS[frame.name], frame.input);
}

fuzz(
  'bus frames',
  1000,
  () => asSamples(FRAMES),
  (text) => readCall(readFrame(text)),
);

fuzz(
  'wire packets',
  1000,
  () => asSamples(PACKETS),
  (text) => {
    const packet = unpack(Buffer.from(text));
    const channel = new Channel(
      () => {},
      (frame) => readCall(parseOrRefuse(AgentFrame, frame)),
    );
    channel.send({ type: 'heartbeat' });
    if (packet.type === 'hello') parseOrRefuse(Hello, packet.hello);
    if (packet.type === 'data' || packet.type === 'beat') channel.receive(packet);
    expect(channel.backlog).toBeGreaterThanOrEqual(0);
  },
);

fuzz(
  'HIACP messages',
  1000,
  () => asSamples(MESSAGES),
  (text) => {
    const frame = readFrame(
      JSON.stringify(call('reply', { message: 0 })).replace('"message":0', () => `"message":${text}`),
    );
    const message = parseOrRefuse(Message, frame.type === 'call' && Object(frame.input).message);
    const { task: asked, toReply } = assignmentOf(message);
    const read = [
      textOf(message),
      problemOf(message).message,
      readVerdict(message.content.result).feedback,
      asked,
    ];
    for (const words of read) expect(words).toBeTypeOf('string');
    expect(Message.safeParse({ ...message, ...toReply('Done.') }).success).toBe(true);
  },
);
