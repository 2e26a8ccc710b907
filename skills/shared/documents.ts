import { decode } from './text';

export const PDF = 'application/pdf';
export const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';

const MAX_HTML_DEPTH = 1000;
const CLUTTER = [
  'nav',
  'img',
  'svg',
  'button',
  'select',
  'template',
  'noscript',
  '[hidden]',
  '[role=navigation]',
];

/** Parsing takes time by the square of the depth. */
async function refuseDeepNesting(html: string): Promise<void> {
  const { Parser } = await import('htmlparser2');
  let depth = 0;
  new Parser({
    onopentagname() {
      if (++depth > MAX_HTML_DEPTH) throw new Error(`The HTML is nested more than ${MAX_HTML_DEPTH} deep.`);
    },
    onclosetag: () => void (depth -= 1),
  }).end(html);
}

export async function htmlToText(html: string): Promise<string> {
  await refuseDeepNesting(html);
  const { convert } = await import('html-to-text');
  const asWritten = { uppercase: false };
  return convert(html, {
    wordwrap: false,
    limits: { maxInputLength: html.length },
    formatters: {
      cell(element, walk, builder) {
        walk(element.children, builder);
        builder.addInline(' | ');
      },
    },
    selectors: [
      ...CLUTTER.map((selector) => ({ selector, format: 'skip' })),
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: asWritten })),
      ...['td', 'th'].map((selector) => ({ selector, format: 'cell' })),
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      { selector: 'a', options: { ignoreHref: true } },
    ],
  });
}

/** The readable text of a document. `name` is what errors call it. */
export async function textOf(bytes: Buffer, contentType: string, name: string): Promise<string> {
  const [mediaType = ''] = contentType.toLowerCase().split(/[;\s]/);
  const unreadable = (error: Error): never => {
    throw new Error(`${name} cannot be read as ${mediaType === PDF ? 'PDF' : 'DOCX'}: ${error.message}`);
  };
  if (mediaType === PDF) {
    const { extractText } = await import('unpdf');
    const { text } = await extractText(new Uint8Array(bytes)).catch(unreadable);
    if (!text.some((page) => page.trim())) throw new Error(`${name} has no text. It may be a scan.`);
    return text.join('\n\n');
  }
  if (mediaType === DOCX) {
    const { default: mammoth } = await import('mammoth');
    const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
    const { value } = await mammoth.convertToHtml({ buffer: bytes }, { convertImage }).catch(unreadable);
    return htmlToText(value);
  }
  const text = await decode(bytes, /charset="?([\w-]+)/i.exec(contentType)?.[1]);
  // An export may leave one stray NUL. Binary formats are full of them.
  if (text.indexOf('\0') !== text.lastIndexOf('\0'))
    throw new Error(`${name} is not text, HTML, PDF or DOCX, so it cannot be read.`);
  return /html/.test(mediaType) ? htmlToText(text) : text;
}
