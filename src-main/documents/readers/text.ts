// The formats whose bytes are text.
import { decodeText, isText } from '../../workspace/text/encoding';
import { withPlainEnds } from '../../workspace/text/line-ends';
import { type Content, type Format, Unreadable } from '../document';
import { sectionsByHeading } from './markdown';

/** A download is decoded as a browser would: it is UTF-8, unless its server or, for a page, the page says otherwise. */
async function decodeDownload(bytes: Buffer, contentType: string, isPage: boolean): Promise<string> {
  const { decodeBuffer } = await import('encoding-sniffer');
  const transportLayerEncodingLabel =
    /charset="?([\w-]+)/i.exec(contentType)?.[1] ?? (isPage ? undefined : 'utf-8');
  return decodeBuffer(bytes, { transportLayerEncodingLabel, defaultEncoding: 'utf-8' });
}

async function contentOf(format: Format, text: string): Promise<Content> {
  if (format === 'html') return (await import('./html')).readHtml(text);
  if (format === 'csv') return (await import('./csv')).readCsv(text);
  const sections = format === 'markdown' ? sectionsByHeading(text, true) : [{ text, place: { line: 1 } }];
  return { sections, unread: [] };
}

export async function readText(format: Format, bytes: Buffer, contentType?: string): Promise<Content> {
  const decoded: ReturnType<typeof decodeText> =
    contentType === undefined
      ? decodeText(bytes)
      : { text: await decodeDownload(bytes, contentType, format === 'html'), encoding: '', bom: false };
  if (!isText(decoded))
    throw new Unreadable('is not text or a document of a known format, so it cannot be read.');
  const content = await contentOf(format, withPlainEnds(decoded.text));
  return decoded.doubt ? { ...content, notes: [...(content.notes ?? []), decoded.doubt] } : content;
}
