import { History } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { TeamDocument } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import { useCall } from '../../bridge/use-call';
import { useTeam } from '../../entities/team/store';
import { showDialog } from '../../entities/window/dialogs';
import { useSelection } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { Callout } from '../../ui/states';
import type { Fault } from '../../ui/text/editor';
import { LazyEditor } from '../../ui/text/lazy-editor';
import {
  type FileText,
  applyDraft,
  applyOverFile,
  dropDraft,
  shownPath,
  typeSource,
  useDrafts,
} from './store';
import './source.css';

/** A refusal reads `file:line: cause`. */
function faultOf({ message }: Problem, path: string): Fault | undefined {
  const [, line, cause] =
    (message.startsWith(path) && /^:(\d+): (.*)/s.exec(message.slice(path.length))) || [];
  return cause ? { line: Number(line), message: cause, severity: 'error' } : undefined;
}

function faultsIn({ issues }: TeamDocument): Fault[] {
  return issues.map(({ line = 1, message, severity }) => ({
    line,
    message,
    severity: severity === 'warning' ? severity : 'error',
  }));
}

function DraftProblem({ path, problem }: { path: string; problem: Problem }): ReactElement {
  const fault = faultOf(problem, path);
  const discard = <Button onClick={() => dropDraft(path)}>Discard what I typed</Button>;
  if (problem.code !== 'conflict')
    return (
      <Callout banner message={fault ? `Line ${fault.line}: ${fault.message}` : problem.message}>
        {discard}
      </Callout>
    );
  return (
    <Callout
      banner
      tone="amber"
      message="These lines were also changed elsewhere. That text stays as an earlier version."
    >
      <Button onClick={() => void applyOverFile()}>Keep mine</Button>
      {discard}
    </Callout>
  );
}

function SourceEditor({
  path,
  file,
  faults,
}: {
  path: string;
  file: FileText;
  faults: Fault[];
}): ReactElement {
  const draft = useDrafts((drafts) => drafts[path]);
  const agentId = useSelection(({ selected }) => (selected?.type === 'agent' ? selected.id : undefined));
  useEffect(() => void applyDraft(), [file.revision]);
  const fault = draft?.problem && faultOf(draft.problem, path);
  return (
    <div className="source-view pane">
      <LazyEditor
        path={path}
        label="Team file"
        initial={draft?.text ?? file.text}
        text={draft?.text ?? file.text}
        faults={fault ? [fault] : draft ? [] : faults}
        revealId={agentId}
        onChange={(text) => typeSource(path, text, file)}
      />
      {!draft && faults[0]?.severity === 'warning' && (
        <Callout
          banner
          tone="amber"
          message={`Line ${faults[0].line}: ${faults[0].message}`}
          hint={faults.length > 1 ? `And ${faults.length - 1} more, underlined.` : undefined}
        />
      )}
      {draft?.problem && <DraftProblem path={path} problem={draft.problem} />}
    </div>
  );
}

/** A file that is no team just now can still be fixed here. */
function UnreadSource({ path, problem }: { path: string; problem: Problem }): ReactElement | null {
  const read = useCall('source.read', { path }, 'team');
  const fault = faultOf(problem, path);
  return read.value ? <SourceEditor path={path} file={read.value} faults={fault ? [fault] : []} /> : null;
}

export function SourceView(): ReactElement | null {
  const path = useTeam(shownPath);
  const file = useTeam((store) => store.file);
  const problem = useTeam((store) => store.problem ?? store.unopened?.problem);
  if (problem?.code === 'team_invalid') return <UnreadSource path={path} problem={problem} />;
  return file && <SourceEditor path={path} file={file} faults={faultsIn(file)} />;
}

/** For the bar above the view. */
export function SourceTools(): ReactElement {
  const path = useTeam(shownPath);
  return (
    <>
      <span className="shown-run faint clip" title={path}>
        {path.split(/[/\\]/).at(-1)}
      </span>
      <Button look="quiet" Icon={History} onClick={() => showDialog('versions')}>
        Earlier versions
      </Button>
    </>
  );
}
