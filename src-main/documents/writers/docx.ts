import * as word from 'docx';
import type { Definition, Nodes, PhrasingContent, RootContent, Table } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import type { LoadPicture } from '../write';
import { pictureRun } from './docx-pictures';

const CODE_FONT = 'Consolas';
/** In twentieths of a point. */
const [INDENT, TEXT_WIDTH] = [480, 9026];
const DEEPEST_LEVEL = 8;

const heading = (size: number) => ({
  run: { size, bold: true, color: '1F2937' },
  paragraph: { keepNext: true, spacing: { before: 280, after: 120 } },
});

const STYLES: word.IStylesOptions = {
  default: {
    document: { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 140 } } },
    heading1: heading(36),
    heading2: heading(28),
    heading3: heading(24),
  },
  paragraphStyles: [
    { id: 'Normal', name: 'Normal', quickFormat: true },
    { id: 'Quote', name: 'Quote', run: { italics: true }, paragraph: { indent: { left: INDENT } } },
    { id: 'Code', name: 'Code', run: { font: CODE_FONT, size: 19 } },
    { id: 'Cell', name: 'Cell', paragraph: { spacing: { before: 40, after: 40 } } },
  ],
};

const allIn = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(allIn) : [])];
const isAddress = (url: string): boolean => /^(https?:|mailto:)/i.test(url) && URL.canParse(url);

/** A model that ends a line means it to end there. */
const lines = (text: string, look: word.IRunOptions): word.TextRun[] =>
  text
    .split('\n')
    .map((line, at) => new word.TextRun({ ...look, text: line, break: at > 0 ? 1 : undefined }));

class WordFile {
  readonly lists: word.INumberingOptions['config'][number][] = [];
  readonly footnotes: Record<number, { children: word.Paragraph[] }> = {};
  private pictureCount = 0;
  private isInNote = false;

  constructor(
    private readonly nodes: Nodes[],
    private readonly pictures: Map<string, Buffer>,
  ) {}

  blocks(
    nodes: RootContent[],
    options: word.IParagraphOptions = {},
    level = 0,
  ): (word.Paragraph | word.Table)[] {
    return nodes.flatMap((node) => {
      switch (node.type) {
        case 'heading':
          return new word.Paragraph({ heading: `Heading${node.depth}`, children: this.runs(node.children) });
        case 'paragraph':
          return new word.Paragraph({ ...options, children: this.runs(node.children) });
        case 'blockquote':
          return this.blocks(node.children, { ...options, style: 'Quote' }, level);
        case 'code':
          return new word.Paragraph({ ...options, style: 'Code', children: lines(node.value, {}) });
        case 'html':
          return new word.Paragraph({ ...options, children: this.runs([node]) });
        case 'thematicBreak':
          return new word.Paragraph({ thematicBreak: true });
        case 'table':
          // Word would join it with a table that follows.
          return [this.table(node), new word.Paragraph({})];
        case 'list': {
          const numbering = { reference: this.list(node.ordered ? (node.start ?? 1) : undefined), level };
          const deeper = Math.min(level + 1, DEEPEST_LEVEL);
          return node.children.flatMap(({ children, checked }) => {
            const [first] = children;
            const box = checked == null ? [] : lines(checked ? '☑ ' : '☐ ', {});
            const hasText = first?.type === 'paragraph';
            return [
              new word.Paragraph({
                numbering,
                children: [...box, ...(hasText ? this.runs(first.children) : [])],
              }),
              ...this.blocks(children.slice(Number(hasText)), { indent: { left: INDENT * deeper } }, deeper),
            ];
          });
        }
        default:
          return [];
      }
    });
  }

  /** Each list counts by itself. One without a `start` has bullets. */
  private list(start: number | undefined): string {
    const reference = `list${this.lists.length}`;
    const levels = Array.from({ length: DEEPEST_LEVEL + 1 }, (_, level) => ({
      level,
      start,
      format: start === undefined ? word.LevelFormat.BULLET : word.LevelFormat.DECIMAL,
      text: start === undefined ? '•' : `%${level + 1}.`,
      style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: 360 } } },
    }));
    this.lists.push({ reference, levels });
    return reference;
  }

  private table({ children: rows, align }: Table): word.Table {
    const width = rows.reduce((most, { children }) => Math.max(most, children.length), 1);
    return new word.Table({
      width: { size: 100, type: word.WidthType.PERCENTAGE },
      columnWidths: Array.from({ length: width }, () => Math.floor(TEXT_WIDTH / width)),
      margins: { left: 100, right: 100 },
      rows: rows.map(({ children: cells }, row) => {
        const isHeader = row === 0 || undefined;
        const cell = (_: unknown, column: number): word.TableCell => {
          const children = this.runs(cells[column]?.children ?? [], { bold: isHeader });
          const text = new word.Paragraph({
            style: 'Cell',
            alignment: align?.[column] ?? undefined,
            children,
          });
          return new word.TableCell({
            children: [text],
            shading: isHeader && { type: word.ShadingType.CLEAR, fill: 'F3F4F6' },
          });
        };
        return new word.TableRow({ tableHeader: isHeader, children: Array.from({ length: width }, cell) });
      }),
    });
  }

  private runs(nodes: PhrasingContent[], look: word.IRunOptions = {}): word.ParagraphChild[] {
    return nodes.flatMap((node): word.ParagraphChild[] => {
      switch (node.type) {
        case 'strong':
          return this.runs(node.children, { ...look, bold: true });
        case 'emphasis':
          return this.runs(node.children, { ...look, italics: true });
        case 'delete':
          return this.runs(node.children, { ...look, strike: true });
        case 'inlineCode':
          return lines(node.value, { ...look, font: CODE_FONT });
        case 'break':
          return lines('\n', look);
        case 'html':
          return lines(node.value.replace(/<br\s*\/?>/gi, '\n'), look);
        case 'link':
        case 'linkReference': {
          const url = urlOf(node, this.nodes);
          if (!isAddress(url)) return this.runs(node.children, look);
          return [link(url, this.runs(node.children, { ...look, style: 'Hyperlink' }))];
        }
        case 'image':
        case 'imageReference': {
          const url = urlOf(node, this.nodes);
          const data = this.pictures.get(url);
          if (data) return [pictureRun(data, url, node.alt ?? '', ++this.pictureCount)];
          // A picture on the web is never fetched, by Muster or by Word.
          return isAddress(url)
            ? [link(url, lines(node.alt || url, { style: 'Hyperlink' }))]
            : lines(node.alt ?? '', look);
        }
        case 'footnoteReference':
          return this.isInNote ? lines(`[${node.identifier}]`, look) : [this.footnote(node.identifier)];
        default:
          return lines(node.value, look);
      }
    });
  }

  private footnote(identifier: string): word.FootnoteReferenceRun {
    const note = this.nodes
      .filter((node) => node.type === 'footnoteDefinition')
      .find((node) => node.identifier === identifier);
    const number = Object.keys(this.footnotes).length + 1;
    this.isInNote = true;
    this.footnotes[number] = {
      children: this.blocks(note?.children ?? []).filter((block) => block instanceof word.Paragraph),
    };
    this.isInNote = false;
    return new word.FootnoteReferenceRun(number);
  }
}

const link = (url: string, children: word.ParagraphChild[]): word.ExternalHyperlink =>
  new word.ExternalHyperlink({ link: new URL(url).href, children });

function urlOf(node: { url: string } | { identifier: string }, nodes: Nodes[]): string {
  if ('url' in node) return node.url;
  return (
    nodes.find((one): one is Definition => one.type === 'definition' && one.identifier === node.identifier)
      ?.url ?? ''
  );
}

export async function docxFrom(markdown: string, load: LoadPicture): Promise<Buffer> {
  const root = fromMarkdown(markdown, {
    extensions: [gfm({ singleTilde: false })],
    mdastExtensions: [gfmFromMarkdown()],
  });
  const nodes = allIn(root);
  const pictures = new Map<string, Buffer>();
  for (const node of nodes) {
    const url = node.type === 'image' || node.type === 'imageReference' ? urlOf(node, nodes) : '';
    if (url && !/^[a-z]{2,}:/i.test(url) && !pictures.has(url))
      pictures.set(url, await load(url.replaceAll('%20', ' ')));
  }
  const file = new WordFile(nodes, pictures);
  const children = file.blocks(root.children);
  const { lists: config, footnotes } = file;
  return word.Packer.toBuffer(
    new word.Document({
      creator: 'Muster',
      lastModifiedBy: 'Muster',
      styles: STYLES,
      numbering: { config },
      footnotes,
      sections: [{ children }],
    }),
  );
}
