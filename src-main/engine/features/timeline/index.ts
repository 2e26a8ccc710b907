import { PromptLog } from '../../../domain/run/prompt-log';
import { ChatHistory } from '../../agents/chat-history';
import type { Core } from '../../core';
import { type Feature, type Handlers, withParts } from '../../feature';
import { followLongRuns } from './follow';

type Parts = Pick<Core, 'store' | 'runs' | 'notices' | 'outlines'>;

type Names = 'trace.rows' | 'trace.detail' | 'trace.diagnose' | 'trace.search';

const COMMANDS: Handlers<Names, Parts> = {
  'trace.rows': ({ outlines }, query) => outlines.ask('rows', query),
  'trace.diagnose': ({ outlines }, run) => outlines.ask('diagnose', run),

  async 'trace.detail'({ outlines, store: { journal } }, row) {
    const detail = await outlines.ask('detail', row);
    const { event, prompt } = detail;
    const input = event.type === 'step_started' ? event.input : undefined;
    if (!prompt || input?.kind !== 'model' || input.history_turns === 0) return detail;
    const { history_turns: turns, history_of } = input;
    const past = new ChatHistory(journal, journal.startOf(row.run_id));
    const history = (history_of === undefined ? past.bare() : past.of(history_of)).slice(-turns);
    const messages = PromptLog.withHistory(prompt.messages, history, history.length);
    return { ...detail, prompt: { ...prompt, messages }, missing_turns: turns - history.length || undefined };
  },

  async 'trace.search'({ outlines, runs }, query) {
    const found = await outlines.ask('search', query);
    return {
      ...found,
      runs: [...new Set(found.hits.map(({ run_id }) => run_id))].map((id) => runs.summary(id)),
    };
  },
};

/** The timeline's questions about a run, answered from its outline. */
export function timeline(parts: Parts): Feature<Names> {
  followLongRuns(parts);
  return { commands: withParts(parts, COMMANDS), runsDeleted: () => parts.outlines.ask('sweep') };
}
