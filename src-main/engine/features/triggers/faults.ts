import type { TriggerKey } from '../../../journal/features/trigger-states';
import type { Problem } from '../../../protocol/problem';
import { type Entry, nameOfKey, titleOf } from './entries';
import type { Parts } from './parts';

/** What keeps a trigger from firing or from starting its run. The user is told of each once, while it lasts. */
export class Faults {
  private readonly known = new Map<string, Problem>();

  constructor(private readonly parts: Pick<Parts, 'notices' | 'secrets'>) {}

  of(key: TriggerKey): Problem | undefined {
    return this.known.get(`firing ${nameOfKey(key)}`) ?? this.known.get(`starting ${nameOfKey(key)}`);
  }

  set(entry: Entry, stage: 'firing' | 'starting', cause: Problem | undefined): void {
    const name = `${stage} ${nameOfKey(entry)}`;
    const problem = cause && this.parts.secrets.hide(cause);
    if (this.known.get(name)?.message === problem?.message) return;
    if (problem) {
      this.known.set(name, problem);
      this.tell(entry, problem);
    } else this.known.delete(name);
    this.parts.notices.post({ type: 'triggers' });
  }

  tell(entry: Entry, problem: Problem): void {
    const { team_path, trigger_id } = entry;
    this.parts.notices.post({ type: 'trigger_fault', team_path, trigger_id, title: titleOf(entry), problem });
  }
}
