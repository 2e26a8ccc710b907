// Holds back what could carry private text out: before a skill runs, before a local-only file is read, and before a
// task or a model call is handed out. A call is judged by what the run held when its step began, which
// `domain/features/private-text.ts` folds. The mark is on the run and not on a task, since notes, files and shared
// context carry text between tasks.
import { privateTextOf } from '../../../domain/features/private-text';
import { LOCAL_ONLY, PRIVATE } from '../../../protocol/events/private-text';
import type { Core } from '../../core';
import { type Feature, type Prefixed, withParts } from '../../feature';
import { privacyCommands } from './hosted-notice';
import { inheritedText } from './inherited';
import { checkPlace, whyNotToRead } from './local-only';
import { localPathsOf } from './local-paths';
import { previewOfSending } from './outbound';

/** Keeps track of the private text that a run holds, and of every way by which it could leave. */
export function privacy(
  parts: Pick<Core, 'teams' | 'store' | 'secrets' | 'runs'>,
): Feature<Prefixed<'privacy'>> {
  const { store, secrets } = parts;
  return {
    commands: withParts(parts, privacyCommands),
    skillSetup: (_, place) => ({ local_only: localPathsOf(place) }),
    refuseTask: (state, task, hosted) => checkPlace(secrets, state, task, hosted),
    previewOf: ({ run, task, step, outbound, preview }) =>
      outbound && previewOfSending(store.journal, run.state, task, step, outbound, preview),
    terms: ({ run, step, preview }) => ({
      ...(preview?.sends_to && !step.approval && { one_host: true }),
      ...(privateTextOf(run.state).has(LOCAL_ONLY) && { local_only: true }),
    }),
    atStart(start, at) {
      const private_text = inheritedText(parts, start, at);
      return private_text.length > 0 ? { private_text } : {};
    },
    calls: {
      read_private({ run, task }, { step_id, path, local_only }) {
        const refusal = local_only && whyNotToRead(secrets, run.state);
        if (refusal) return refusal;
        const text = { kind: local_only ? LOCAL_ONLY : PRIVATE, from: path.slice(-500) };
        if (!privateTextOf(run.state).has(text.kind))
          run.record({ type: 'private_read', task_id: task.id, step_id, text });
        return null;
      },
    },
  };
}
