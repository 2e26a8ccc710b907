import { type Script, ask, call } from '../scripted-model';

export const PAIR = {
  lead: 'pm',
  agents: [{ id: 'pm', name: 'Manager' }, { id: 'worker' }],
  edges: [{ from: 'pm', to: 'worker' }],
};

/** For `PAIR`: the lead asks the worker once, and answers with what it got. */
export const delegating =
  (worker: Script): Script =>
  (call) => {
    if (call.agent === 'worker') return worker(call);
    return call.results[0]
      ? `Report: ${JSON.parse(call.results[0]).response}`
      : [ask('worker', 'Look it up.')];
  };

/** `PAIR`, whose worker may write files. */
export const WRITERS = { ...PAIR, agents: [PAIR.agents[0], { id: 'worker', skills: ['write_file'] }] };

/** For `WRITERS`: the worker saves a note, and passes on what came of that. */
export const savingNote = delegating(
  ({ results }) => results[0] ?? [call('write_file', { path: 'note.md', content: 'Hi' })],
);
