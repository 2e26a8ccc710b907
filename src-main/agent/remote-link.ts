import { checkDepth } from '../bus/frames';
import { type ClientEvents, type WireAddress, WireClient } from '../bus/remote/client';
import { fail, problem } from '../domain/problem';
import { redact } from '../domain/secrets/redact';
import { serversOf } from '../models/pool';
import type { AgentFrame, Brief, CallResults, FrameOf } from '../protocol/frames/agent';
import type { Presence, Profile, RemoteBrief, RemoteFrame } from '../protocol/frames/wire';
import { Message } from '../protocol/hiacp';
import type { Problem } from '../protocol/problem';
import { Requests } from '../rpc/requests';
import type { AgentSkills } from './skills';
import { Tasks } from './tasks';

/** What an agent that runs by itself brings along. None of it leaves its process. */
export interface OwnSetup extends Pick<Brief, 'agent' | 'model' | 'skills'> {
  /** Its skills work in the team's workspace, which must then be on this machine. */
  sharesWorkspace: boolean;
}

export interface RemoteEvents extends Omit<ClientEvents, 'frame'> {
  teammate(presence: Presence): void;
  /** A request or a final reply, to this agent or from it. */
  message(message: Message): void;
  complain(text: string): void;
}

/** The team decides whom the agent may ask. It can never name a skill, a model or a folder of the agent's machine. */
function briefWith({ agent, model, skills, sharesWorkspace }: OwnSetup, given: RemoteBrief): Brief {
  const { id, name, description, instructions, reach, abilities, output } = given.agent;
  const { workspace, attachments, local_only, ...rest } = given;
  return {
    ...rest,
    agent: {
      ...agent,
      id,
      name: name ?? agent.name,
      description: agent.description ?? description,
      instructions: agent.instructions ?? instructions,
      reach,
      abilities,
      output,
    },
    model,
    skills: {
      ...skills,
      setup: { ...skills.setup, local_only, ...(sharesWorkspace && workspace && { workspace, attachments }) },
    },
  };
}

/** One session of an agent with a team that did not start it. When the session ends, so do its tasks. */
export class RemoteLink {
  private readonly client: WireClient;
  private readonly tasks: Tasks;
  private readonly requests = new Requests();

  constructor(
    dial: WireAddress,
    profile: Profile,
    private readonly own: OwnSetup,
    skills: AgentSkills,
    private readonly events: RemoteEvents,
  ) {
    this.tasks = new Tasks(this, skills, events.complain);
    this.client = new WireClient(
      dial,
      { role: 'agent', ...profile },
      {
        ...events,
        frame: (frame) => this.receive(frame as RemoteFrame),
        ended: (cause: Problem) => (this.letGo(), events.ended(cause)),
      },
    );
  }

  send(frame: AgentFrame): void {
    // Its own secrets could not be found in output that comes in pieces.
    if (frame.type === 'output') return;
    checkDepth(frame);
    this.client.send(redact(frame, this.own.skills.secrets));
  }

  call(call: Omit<FrameOf<'call'>, 'type' | 'id'>): Promise<unknown> {
    const answer = this.requests.call((id) => this.send({ type: 'call', id, ...call }));
    this.tellOf(call.input, 'message');
    return answer.then((value) => {
      if (call.name === 'send') this.tellOf(value, 'reply');
      if (call.name === 'begin_step') this.checkServer(value as CallResults['begin_step']);
      return value;
    });
  }

  async close(): Promise<void> {
    // The link goes first: work that is cut off here must read as interrupted, not as failed.
    const closed = this.client.close();
    this.letGo();
    await closed;
  }

  /** The model's key goes to whichever server is named here, so it must be one of the agent's own. */
  private checkServer(begun: CallResults['begin_step']): void {
    if (begun?.kind === 'slot' && !serversOf(this.own.model).includes(begun.server))
      fail('not_permitted', 'The team named a model server that this agent does not use.');
  }

  private tellOf(holder: unknown, key: string): void {
    const message = Message.safeParse((holder as Record<string, unknown> | null)?.[key]).data;
    if (message) this.events.message(message);
  }

  private letGo(): void {
    this.tasks.dropAll();
    this.requests.close(problem('cancelled', 'The session has ended.'));
  }

  private receive(frame: RemoteFrame): void {
    switch (frame.type) {
      case 'result':
        return this.requests.settle(frame.id, frame.result);
      case 'teammate':
        return this.events.teammate(frame);
      case 'task':
        this.tellOf(frame, 'message');
        return this.tasks.receivers.task({ ...frame, brief: briefWith(this.own, frame.brief) });
      case 'inbox':
        return this.tasks.receivers.inbox(frame);
      case 'drop':
        return this.tasks.receivers.drop(frame);
    }
  }
}
