import { type ReactElement, useState } from 'react';
import { api } from '../../bridge/api';
import { teamPath } from '../../entities/team/store';
import { showPanel } from '../../entities/window/selection';
import { LinesField, TextField } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';
import { toast } from '../../ui/overlays/toasts';
import { type Reporting, closeShown } from './store';

/** Makes a case of a run that went wrong. */
export function ReportDialog({ run_id, check }: Reporting): ReactElement {
  const [input, setInput] = useState<string | undefined>(check.input);
  const [judge, setJudge] = useState<string>();
  const [contains, setContains] = useState<string[]>();

  async function save(): Promise<void> {
    const wanted = { ...check, input: input ?? '', expect: { judge, contains } };
    await api.call('check.add', { team_path: teamPath(), check: wanted, run_id });
    toast({ text: 'Saved as a case.', action: { label: 'Show checks', run: () => showPanel('checks') } });
  }
  return (
    <Dialog
      title="What should have happened?"
      description="This becomes a case, which the team's checks run and Improve learns from."
      action={{ label: 'Save case', disabled: !input || !(judge || contains), run: save }}
      onClose={closeShown}
    >
      <TextField
        label="A right answer"
        multiline
        note="In your words. A model judges each answer by it."
        value={judge}
        onChange={setJudge}
      />
      <LinesField
        label="The answer contains"
        placeholder="A phrase on each line, if any"
        value={contains}
        onChange={setContains}
      />
      <TextField
        label="Request"
        multiline
        note="It is sent in a new chat, so it must stand alone."
        value={input}
        onChange={setInput}
      />
    </Dialog>
  );
}
