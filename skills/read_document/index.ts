import { basename, isAbsolute } from 'node:path';
import { type Context, defineSkill } from 'muster/skill';
import { formatOf } from '../../src-main/documents/formats';
import { readText, remarked } from '../shared/read';
import { PAGE_PARAMETER, PAGE_SETTING, cutPage, pageSize } from '../shared/text';
import { numberedLines } from './lines';
import { convertedPage, csvHeaderOf } from './pages';
import { showPicture } from './picture';

const MAX_MIB = 50;

interface Parameters {
  path: string;
  page?: number;
  source?: boolean;
  from_line?: number;
  to_line?: number;
}

async function read(
  { path: given, page = 1, source, from_line, to_line }: Parameters,
  context: Context,
): Promise<string> {
  const { workspace, signal } = context;
  const isPicture = formatOf(given) === 'picture';
  if (isPicture && (await context.seesPictures())) return showPicture(context, given);
  const byLines = from_line !== undefined || to_line !== undefined;
  // The numbers are those of a search, which sees the tags.
  const options = { keepsTags: source || byLines, ocr: true, signal };
  const { path, text, converted, remarks, doubt } = await readText(workspace, given, MAX_MIB, options);
  const why = isPicture ? ['The model has no vision.'] : [];
  const name = isAbsolute(path) ? basename(path) : path;
  const lead = await remarked(context, name, [...why, ...remarks]);
  // Only the user can settle it, and a model might write it into the file.
  if (doubt) await context.warn(`${name}: ${doubt}`);
  if (converted) await workspace.shown(path, 'converted');
  if (byLines && text) {
    const lines = numberedLines(text, from_line ?? 1, to_line ?? Infinity, pageSize(context));
    if (!converted) await workspace.shown(path, lines.part);
    return lead + lines.text;
  }
  if (converted) return lead + (convertedPage(text, page, context) || `${path} has no text.`);
  const { text: shown, ...range } = cutPage(
    text,
    page,
    context,
    formatOf(path) === 'csv' ? csvHeaderOf(text) : '',
  );
  await workspace.shown(path, { ...range, length: text.length });
  return shown || `${path} is empty.`;
}

export default defineSkill<Parameters>({
  name: 'read_document',
  description: 'Read a file: text, code, HTML, CSV, PDF, Office, e-mail or a picture.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Relative to the workspace' },
      ...PAGE_PARAMETER,
      source: { type: 'boolean', description: 'Keep the tags of HTML' },
      from_line: { type: 'integer', minimum: 1, description: 'For code: read from this line, with numbers' },
      to_line: { type: 'integer', minimum: 1 },
    },
    required: ['path'],
  },
  effect: 'read',
  settings: PAGE_SETTING,
  execute: (parameters, context) =>
    read(parameters, context).catch(async (error: Error) => {
      // A reader's error has a cause. The others are the model's own to mend.
      if (error.cause !== undefined || Object(error).code === 'too_large') await context.warn(error.message);
      throw error;
    }),
});
