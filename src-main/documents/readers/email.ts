import PostalMime, { type Address } from 'postal-mime';
import { joinSections } from '../as-text';
import { type Content, type Document, Unreadable } from '../document';
import { formatOf } from '../formats';
import { readHtml } from './html';

const MAX_ATTACHMENTS = 20;

const named = (addresses: (Address | undefined)[] = []): string =>
  addresses
    .flatMap((one) => one?.group ?? one ?? [])
    .map(({ name, address }) => (name ? `${name} <${address}>` : address))
    .join(', ');

export async function readEmail(
  bytes: Buffer,
  readAttached: (bytes: Buffer, name: string) => Promise<Document>,
): Promise<Content> {
  const email = await PostalMime.parse(bytes, { rfc822Attachments: true });
  const header = (key: string): string | undefined => email.headers.find((one) => one.key === key)?.value;
  if (/^(multipart\/encrypted|application\/(x-)?pkcs7-mime)/i.test(header('content-type') ?? ''))
    throw new Unreadable('is encrypted or sealed. Save it from your mail program as PDF.');
  const head = Object.entries({
    From: named([email.from]),
    To: named(email.to),
    Cc: named(email.cc),
    Bcc: named(email.bcc),
    Date: header('date'),
    Subject: email.subject,
  }).flatMap(([key, value]) => (value ? `${key}: ${value}` : []));
  // Mail programs show the HTML, and only that has the tables.
  const body = email.html ? readHtml(email.html) : undefined;
  const text =
    (body && joinSections(body.sections).trim()) || (email.text ?? '').replaceAll('\r\n', '\n').trim();
  if (head.length === 0 && !text) throw new Error('it has no sender, subject or text.');
  const content: Required<Content> = {
    sections: [{ text: `${head.join('\n')}\n\n${text}`, place: {} }],
    unread: body?.unread ?? [],
    notes: [],
  };
  const attached = email.attachments.filter(({ related }) => !(related && body?.unread.length));
  for (const [at, { filename, mimeType, content: data }] of attached.entries()) {
    const name = filename || (mimeType === 'message/rfc822' ? 'message.eml' : mimeType);
    if (at >= MAX_ATTACHMENTS || formatOf(name) === 'picture') {
      content.unread.push(`the attachment ${name}`);
      continue;
    }
    try {
      const { sections, unread, notes } = await readAttached(Buffer.from(data as ArrayBuffer), name);
      const heading = `Attachment: ${name}`;
      content.sections.push({
        text: `# ${heading}\n\n${joinSections(sections)}`,
        place: { headings: [heading] },
      });
      content.unread.push(...unread.map((part) => `${part} in ${name}`));
      content.notes.push(...notes.map((note) => `${name}: ${note}`));
    } catch (error) {
      content.unread.push(`an attachment (${(error as Error).message})`);
    }
  }
  return content;
}
