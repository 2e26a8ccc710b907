import { Copy, Download } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ExportFormat } from '@protocol/team/exchange';
import type { Team } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { bytesOf } from '../../bridge/base64';
import { useLoaded } from '../../bridge/use-call';
import { requireSaved, teamPath } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { Choices } from '../../ui/controls/choices';
import { saveFile } from '../../ui/controls/files';
import { Sheet } from '../../ui/overlays/sheet';
import { toast } from '../../ui/overlays/toasts';
import { Pending } from '../../ui/states';
import { pngOf, svgAddress } from './files';
import { Notes } from './notes';

export type Draw = (team: Team) => Promise<string>;
type Format = ExportFormat | 'png' | 'svg' | 'schema';

const FORMATS: { id: Format; title: string; detail: string }[] = [
  { id: 'yaml', title: 'YAML', detail: 'The team file' },
  { id: 'json', title: 'JSON', detail: 'The same, for programs' },
  { id: 'bundle', title: 'Bundle', detail: 'All that it needs to run elsewhere' },
  { id: 'hermes', title: 'Hermes-style folders', detail: 'A folder for each agent' },
  { id: 'mermaid', title: 'Mermaid', detail: 'A diagram for Markdown' },
  { id: 'png', title: 'PNG', detail: 'A picture' },
  { id: 'svg', title: 'SVG', detail: 'A picture that scales' },
  { id: 'schema', title: 'JSON Schema', detail: 'Checks team files in an editor' },
];
const MOST_SHOWN_CHARS = 50_000;

interface Made {
  name: string;
  content: Blob;
  notes?: string[];
  text?: string;
  files?: string[];
  svg?: string;
}

async function make(format: Format, draw: Draw): Promise<Made> {
  if (format === 'schema') {
    const text = await api.call('exchange.schema', {});
    return { name: 'team.schema.json', content: new Blob([text]), text };
  }
  await requireSaved();
  // A picture shows descriptions, so it too is made of the team without its secrets.
  const isPicture = format === 'png' || format === 'svg';
  const { file_name, base64, files, notes } = await api.call('exchange.export', {
    path: teamPath(),
    format: isPicture ? 'json' : format,
  });
  const content = new Blob([bytesOf(base64)]);
  if (files.length > 0) return { name: file_name, content, notes, files };
  const text = await content.text();
  if (!isPicture) return { name: file_name, content, notes, text };
  const svg = await draw(JSON.parse(text) as Team);
  const name = file_name.replace(/team\.json$/, format);
  return { name, svg, content: format === 'png' ? await pngOf(svg) : new Blob([svg]) };
}

export function ExportSheet({ draw, onClose }: { draw: Draw; onClose: () => void }): ReactElement {
  const [format, setFormat] = useState<Format>('yaml');
  const { value: made, problem } = useLoaded(format, () => make(format, draw));

  async function copy(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    toast({ text: 'Copied.' });
  }
  function save({ name, content }: Made): void {
    saveFile(name, content);
    onClose();
  }
  return (
    <Sheet wide title="Export the team" onClose={onClose}>
      <Choices
        label="Formats"
        choices={FORMATS}
        value={format}
        onChange={setFormat}
        footer={
          <>
            <span className="faint clip grow">{made?.name}</span>
            {made?.text !== undefined && (
              <Button Icon={Copy} onClick={() => copy(made.text ?? '')}>
                Copy
              </Button>
            )}
            <Button look="primary" Icon={Download} disabled={!made} onClick={() => made && save(made)}>
              Save…
            </Button>
          </>
        }
      >
        {!made && <Pending problem={problem} />}
        <Notes title="Not in the export" notes={made?.notes ?? []} />
        <Notes title="Files" notes={made?.files ?? []} />
        {made?.text && (
          <pre>
            {made.text.length > MOST_SHOWN_CHARS ? `${made.text.slice(0, MOST_SHOWN_CHARS)}…` : made.text}
          </pre>
        )}
        {made?.svg && <img className="team-picture whole" alt="The team" src={svgAddress(made.svg)} />}
      </Choices>
    </Sheet>
  );
}
