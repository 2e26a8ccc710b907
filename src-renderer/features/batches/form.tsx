// Setting a batch up: its rows, its prompt, and where its results go.
import { Cloud, FileSpreadsheet, FolderOpen, Play } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { fillPrompt, namesIn } from '@domain/prompt-fields';
import { clipped } from '@domain/words/figures';
import type { Batch, BatchPlan, SourcePreview } from '@protocol/views/batch';
import { api, desktop } from '../../bridge/api';
import { answerOf, useCall, useRechecked } from '../../bridge/use-call';
import { teamPath, useTeam, useTeamPath } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { Form, PlainField } from '../../ui/controls/fields';
import { FileButton } from '../../ui/controls/files';
import { toast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { counted } from '../../ui/text/format';
import { useAction } from '../../ui/use-action';
import { TRIAL_ROWS, requireRunnable } from './actions';

const MOST_COLUMNS = 40;

type Draft = Omit<BatchPlan, 'team_path'>;

function FirstPrompt({ prompt, preview }: { prompt: string; preview: SourcePreview }): ReactElement {
  const fields = { ...preview.first, ...(preview.is_folder && { text: '(the file’s text)' }) };
  const [missing] = namesIn(prompt, fields).missing;
  if (missing !== undefined)
    return (
      <Callout
        tone="amber"
        message={`The first row has nothing for {${missing}}.`}
        hint={`For the braces themselves, write {{${missing}}}.`}
      />
    );
  return (
    <div className="field">
      <span className="faint">The first row asks</span>
      <p className="batch-sample box plain-text">{fillPrompt(prompt, fields).slice(0, 600)}</p>
    </div>
  );
}

export function BatchForm({
  earlier,
  onStarted,
}: {
  earlier?: Batch;
  onStarted: (id: string) => void;
}): ReactElement {
  const [draft, setDraft] = useState<Draft>(earlier ?? { source: '', out: '', prompt: '' });
  const { source, sheet, prompt, inputs } = draft;
  const teamInputs = useTeam(({ team }) => team.inputs);
  const hosted = useCall('privacy.notice', { team_path: useTeamPath() }).value;
  const promptBox = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const { busy, problem, run, clear } = useAction();
  const [trial, setTrial] = useState(true);
  const change = (values: Partial<Draft>): void => (clear(), setDraft((now) => ({ ...now, ...values })));
  const choose = (path?: string): void => change({ source: path, sheet: undefined });
  const key = source.trim() ? JSON.stringify([source, sheet]) : undefined;
  const read = useRechecked(key, async () => ({
    key,
    ...(await answerOf(api.call('batch.preview', { source, sheet }))),
  }));
  const { value: preview, problem: unreadable } = read && read.key === key ? read : {};
  const out = draft.out.trim() || preview?.free_out;

  function insert(column: string): void {
    const box = promptBox.current;
    box?.setRangeText(`{${column}}`, box.selectionStart ?? 0, box.selectionEnd ?? 0, 'end');
    box?.focus();
    change({ prompt: box?.value });
  }
  function start(isTrial: boolean, overwrite?: boolean): Promise<void> {
    setTrial(isTrial);
    return run(async () => {
      await requireRunnable();
      const { batch, dropped } = await api.call('batch.open', {
        ...draft,
        team_path: teamPath(),
        out: out ?? '',
        overwrite,
      });
      if (hosted) await api.call('privacy.notice', { team_path: teamPath(), told: true });
      if (dropped > 0)
        toast({ text: `${counted(dropped, 'earlier result')} no longer fit, and will be made anew.` });
      await api.call('batch.run', {
        batch_id: batch.batch_id,
        first: isTrial ? TRIAL_ROWS : undefined,
        again: 'harmless',
      });
      onStarted(batch.batch_id);
    });
  }
  const isReady = preview !== undefined && prompt.trim() !== '' && !busy;
  const canTry = !preview || preview.rows > TRIAL_ROWS;

  return (
    <Form className="batch-form pane-body stack" onSubmit={() => isReady && start(canTry)}>
      <p className="faint">
        The team runs once for each row of a CSV, Excel or JSONL file, or for each file in a folder.
      </p>
      <div className="row batch-source">
        <PlainField
          className="grow"
          label="Rows"
          placeholder="The whole path of a file or a folder"
          value={source}
          onText={choose}
        />
        {/\.(xls[xm]?|ods)$/i.test(source.trim()) && (
          <PlainField
            label="Sheet"
            placeholder="The first"
            value={sheet ?? ''}
            onText={(text) => change({ sheet: text || undefined })}
          />
        )}
        {desktop && (
          <>
            <FileButton Icon={FileSpreadsheet} onFiles={([file]) => choose(desktop?.pathOf(file))}>
              Choose a file
            </FileButton>
            <Button
              Icon={FolderOpen}
              onClick={() => desktop?.chooseFolder().then((path) => path && choose(path))}
            >
              Choose a folder
            </Button>
          </>
        )}
      </div>
      {unreadable && <Callout {...unreadable} />}
      {preview?.notes.map((note) => (
        <Callout key={note} tone="amber" message={note} />
      ))}
      <PlainField
        ref={promptBox}
        multiline
        label="Prompt"
        placeholder="What to ask for each row, with its columns in braces: {text}"
        value={prompt}
        onText={(text) => change({ prompt: text })}
      />
      {preview && (
        <fieldset className="row batch-columns" aria-label="Columns">
          <span className="faint">{counted(preview.rows, preview.is_folder ? 'file' : 'row')}, with</span>
          {preview.columns.slice(0, MOST_COLUMNS).map((column) => (
            <Button key={column} title="Put it in the prompt" onClick={() => insert(column)}>
              {clipped(column, 40)}
            </Button>
          ))}
        </fieldset>
      )}
      {preview && prompt.trim() && <FirstPrompt prompt={prompt} preview={preview} />}
      {Object.entries(teamInputs ?? {}).map(([name, input]) => (
        <PlainField
          key={name}
          label={`The team’s input “${name}”`}
          placeholder={input?.default ?? 'A value, or a column in braces'}
          value={inputs?.[name] ?? ''}
          onText={(text) => change({ inputs: { ...inputs, [name]: text } })}
        />
      ))}
      <PlainField
        label="Results"
        note="A .csv, .xlsx or .jsonl file. It is kept up to date as the rows end."
        placeholder={preview?.free_out}
        value={draft.out}
        onText={(text) => change({ out: text })}
      />
      {hosted && <Callout {...hosted} tone="amber" Icon={Cloud} />}
      {problem && (
        <Callout {...problem} hint={problem.code === 'file_exists' ? undefined : problem.hint}>
          {problem.code === 'file_exists' && (
            <Button onClick={() => start(trial, true)}>Write over it</Button>
          )}
        </Callout>
      )}
      <footer className="row">
        {canTry && (
          <Button type="submit" look="primary" Icon={Play} disabled={!isReady}>
            Try {TRIAL_ROWS} rows
          </Button>
        )}
        <Button look={canTry ? 'plain' : 'primary'} disabled={!isReady} onClick={() => start(false)}>
          Run all
        </Button>
      </footer>
    </Form>
  );
}
