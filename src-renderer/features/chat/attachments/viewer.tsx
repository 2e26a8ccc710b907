import { Download, FileQuestionMark } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { attempt } from '@domain/attempt';
import { fileNameOf } from '@domain/files/attached';
import { fenced } from '@domain/words/prose';
import type { Output } from '@protocol/api';
import type { FileRef } from '@protocol/hiacp';
import { api } from '../../../bridge/api';
import { bytesOf } from '../../../bridge/base64';
import { useCall } from '../../../bridge/use-call';
import { Button } from '../../../ui/controls/button';
import { saveFile } from '../../../ui/controls/files';
import { Sheet } from '../../../ui/overlays/sheet';
import { Empty, Pending } from '../../../ui/states';
import { Markdown } from '../../../ui/text/markdown';

/** Within what `Markdown` still formats. */
const PREVIEW_CHARS = 90_000;

export function sizeOf({ size }: FileRef): string {
  if (size < 1000) return `${size} B`;
  return size < 999_950 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export async function save(run_id: string, path: string): Promise<void> {
  const { base64 } = await api.call('attachment.read', { run_id, path });
  // With its own type, the address of an HTML file would be a page of this origin.
  saveFile(fileNameOf({ path }), new Blob([bytesOf(base64)], { type: 'application/octet-stream' }));
}

/** The bytes decide, because an ending such as `.ts` also names a kind of video. */
function textIn(base64: string): string | undefined {
  const text = attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(bytesOf(base64)));
  return text?.includes('\0') ? undefined : text;
}

export function Content({
  file: { path, media_type, base64 },
}: {
  file: Pick<Output<'attachment.read'>, 'path' | 'media_type' | 'base64'>;
}): ReactElement {
  const isImage = /^image\/(png|jpeg|gif|webp|avif|svg\+xml)$/.test(media_type);
  const text = useMemo(() => (isImage ? undefined : textIn(base64)), [base64, isImage]);
  if (isImage) return <img src={`data:${media_type};base64,${base64}`} alt={path} />;
  if (!text) {
    const title = text === '' ? 'This file is empty' : 'No preview for this kind of file';
    return <Empty Icon={FileQuestionMark} title={title} text="Save it to open it in another program." />;
  }
  const shown = text.slice(0, PREVIEW_CHARS);
  const ending = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
  return (
    <>
      <Markdown text={ending === 'md' ? shown : fenced(shown, ending)} />
      {shown !== text && <p className="faint">This is its beginning. Save it to read the rest.</p>}
    </>
  );
}

interface ViewerProps {
  runId: string;
  path: string;
  onClose: () => void;
}

export function Viewer({ runId, path, onClose }: ViewerProps): ReactElement {
  const { value: file, problem } = useCall('attachment.read', { run_id: runId, path });
  const tools = file && (
    <>
      <span className="faint clip grow">
        {sizeOf(file)}, {file.kept ? 'as this run left it' : 'as it is now'}
      </span>
      <Button Icon={Download} onClick={() => save(runId, path)}>
        Save
      </Button>
    </>
  );
  return (
    <Sheet
      title={/^([a-z]:)?[\\/]/i.test(path) ? fileNameOf({ path }) : path}
      tools={tools}
      onClose={onClose}
    >
      <div className="pane-body attachment-view stack">
        {file ? <Content file={file} /> : <Pending problem={problem} />}
      </div>
    </Sheet>
  );
}
