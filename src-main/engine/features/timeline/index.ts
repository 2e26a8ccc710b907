import { PromptLog } from '../../../domain/run/prompt-log';
import { RunState } from '../../../domain/run/run-state';
import { ChatHistory } from '../../agents/chat-history';
import type { Handlers } from '../../feature';

type Names = 'trace.rows' | 'trace.excerpt' | 'trace.detail' | 'trace.diagnose' | 'trace.search';

export const traceCommands: Handlers<Names> = {
  'trace.rows': ({ reading }, query) => reading.ask('rows', query),
  'trace.excerpt': ({ reading }, query) => reading.ask('excerpt', query),
  'trace.diagnose': ({ reading }, run) => reading.ask('diagnose', run),

  async 'trace.detail'({ reading, store: { journal } }, row) {
    const detail = await reading.ask('detail', row);
    const { event, prompt } = detail;
    const input = event.type === 'step_started' ? event.input : undefined;
    if (!prompt || input?.kind !== 'model' || input.history_turns === 0) return detail;
    const { history_turns: turns, history_of } = input;
    const past = new ChatHistory(journal, RunState.from(journal.events(row.run_id, 0, 1)).start);
    const history = (history_of === undefined ? past.bare() : past.of(history_of)).slice(-turns);
    const messages = PromptLog.withHistory(prompt.messages, history, history.length);
    return { ...detail, prompt: { ...prompt, messages }, missing_turns: turns - history.length || undefined };
  },

  async 'trace.search'({ reading, runtime }, query) {
    const found = await reading.ask('search', query);
    const runs = [...new Set(found.hits.map(({ run_id }) => run_id))].map((id) => runtime.summary(id));
    return { ...found, runs };
  },
};
