// The pictures in an MCP tool's result: shown to a model that has vision, and otherwise read by OCR.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { Unreadable } from '../../documents/document';
import { toProblem } from '../../domain/problem';
import type { Picture } from '../../protocol/team/model';
import type { SkillCall } from '../runner';

const MOST_PICTURES = 4;

type Part = CallToolResult['content'][number];

function dataOf(part: Part): string | undefined {
  if (part.type === 'image') return part.data;
  const resource = part.type === 'resource' ? part.resource : undefined;
  return resource && 'blob' in resource && resource.mimeType?.startsWith('image/')
    ? resource.blob
    : undefined;
}

/** `texts` has what stands in the result for each picture. */
export async function picturesIn(
  { content, isError }: CallToolResult,
  call: SkillCall,
): Promise<{ texts: Map<Part, string>; pictures: Picture[] }> {
  const texts = new Map<Part, string>();
  const pictures: Picture[] = [];
  const remark = async (text: string): Promise<string> => {
    await call.warn?.(`${call.name} gave a picture. ${text}`);
    return `[A picture. ${text}]`;
  };
  async function textFor(bytes: Buffer): Promise<string> {
    if (texts.size >= MOST_PICTURES) throw new Error(`Only ${MOST_PICTURES} of a result are.`);
    if (await call.seesPictures?.()) {
      pictures.push(await (await import('../../documents/picture-for-model')).pictureForModel(bytes));
      return '[A picture, which is shown to you]';
    }
    const { joinSections, remarksOn } = await import('../../documents/as-text');
    const {
      sections,
      unread,
      notes = [],
    } = await (await import('../../documents/readers/picture')).readPicture(bytes, {});
    return `${await remark(['The model has no vision.', ...remarksOn({ unread, notes })].join(' '))}\n${joinSections(sections)}`.trim();
  }
  for (const part of isError ? [] : content) {
    const data = dataOf(part);
    if (data === undefined) continue;
    const failed = (error: unknown): Promise<string> =>
      remark(`It was not read. ${error instanceof Unreadable ? 'It ' : ''}${toProblem(error).message}`);
    texts.set(part, await textFor(Buffer.from(data, 'base64')).catch(failed));
  }
  return { texts, pictures };
}
