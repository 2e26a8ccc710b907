import { fail } from '../../../domain/problem';
import type { Teamwork } from '../../../skills/api';

const refuse = async (): Promise<never> =>
  fail('not_permitted', 'A skill that is tried alone has no teammates.', {
    hint: 'Give it to an agent, and ask in the chat.',
  });

/** For a skill that runs outside any run. */
export const withoutTeam: Teamwork = {
  discover: refuse,
  send: refuse,
  sendAndWait: refuse,
  check: refuse,
  handoff: refuse,
  broadcast: refuse,
  helpers: refuse,
  vote: refuse,
  readNotes: refuse,
  writeNote: refuse,
  askUser: refuse,
  model: refuse,
};
