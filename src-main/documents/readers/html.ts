import { type AnyNode, type Element, isTag } from 'domhandler';
import { type FormatCallback, compile } from 'html-to-text';
import { DomUtils, Parser } from 'htmlparser2';
import { type Content, Unreadable, counted } from '../document';
import { sectionsByHeading } from './markdown';
import { gridOf, tableText } from './table';

const MAX_DEPTH = 1000;
const CLUTTER =
  'nav svg button template noscript title rp [hidden] [role=navigation] input[type=hidden] input[type=password] input[type=submit]'.split(
    ' ',
  );
const HIDDEN = ['[style*="display:none" i]', '[style*="display: none" i]'];
const BLOCKS = 'dl figure figcaption caption details summary address fieldset legend tr td th'.split(' ');

/** Parsing takes time by the square of the depth, so this pass also refuses deep nesting. */
function survey(html: string): string[] {
  let [depth, pictures, embedded] = [0, 0, 0];
  new Parser({
    onopentag(name, { width }) {
      if (++depth > MAX_DEPTH) throw new Unreadable(`is nested more than ${MAX_DEPTH} deep.`);
      if (name === 'img' && width !== '1') pictures += 1;
      if (['iframe', 'object', 'embed', 'video', 'audio', 'canvas'].includes(name)) embedded += 1;
    },
    onclosetag: () => void (depth -= 1),
  }).end(html);
  return [...counted(pictures, 'picture'), ...counted(embedded, 'embedded item')];
}

const elementOf = (node: unknown): Element => node as Element;
const childrenOf = (parent: Element, ...names: string[]): Element[] =>
  parent.children
    .filter(isTag)
    .filter(
      ({ name, attribs }) =>
        names.includes(name) && !('hidden' in attribs) && !/display:\s*none/i.test(attribs.style ?? ''),
    );

const wrapped =
  (before: string, after: string): FormatCallback =>
  (element, walk, builder) => {
    builder.addInline(before);
    walk(element.children, builder);
    builder.addInline(after);
  };

function block(builder: Parameters<FormatCallback>[2], fill: () => void): void {
  builder.openBlock({ leadingLineBreaks: 2 });
  fill();
  builder.closeBlock({ trailingLineBreaks: 2 });
}

const table: FormatCallback = (node, walk, builder) => {
  const element = elementOf(node);
  const rows = childrenOf(element, 'thead', 'tbody', 'tfoot', 'tr')
    .flatMap((part) => (part.name === 'tr' ? [part] : childrenOf(part, 'tr')))
    .map((row) => childrenOf(row, 'td', 'th'));
  const holdsBlocks = DomUtils.existsOne(({ name }) => /^(table|h[12])$/.test(name), element.children);
  // E-mails and old pages are laid out with tables.
  if (holdsBlocks || element.attribs.role === 'presentation' || rows.every((row) => row.length < 2))
    return block(builder, () => walk(node.children, builder));
  const cells = rows.map((row) =>
    row.map(({ children, attribs }) => ({
      text: textOfNodes(children),
      columns: Number.parseInt(attribs.colspan ?? '') || 1,
      rows: attribs.rowspan === '0' ? rows.length : Number.parseInt(attribs.rowspan ?? '') || 1,
    })),
  );
  for (const caption of childrenOf(element, 'caption'))
    block(builder, () => builder.addInline(textOfNodes(caption.children)));
  builder.openBlock({ leadingLineBreaks: 2, isPre: true });
  builder.addInline(tableText(gridOf(cells)));
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const field: FormatCallback = (node, _, builder) => {
  const { name, attribs, children } = elementOf(node);
  const chosen = DomUtils.findAll((option) => 'selected' in option.attribs, children);
  const isBox = /^(checkbox|radio)$/i.test(attribs.type ?? '');
  const value = isBox
    ? 'checked' in attribs
      ? 'x'
      : ' '
    : name === 'select'
      ? chosen.map(DomUtils.textContent).join(', ')
      : attribs.value;
  if (value) builder.addInline(` [${value}] `);
};

const convert = compile({
  wordwrap: false,
  limits: { maxInputLength: Infinity },
  formatters: {
    table,
    field,
    raised: wrapped('^(', ')'),
    lowered: wrapped('_(', ')'),
    struck: wrapped('~~', '~~'),
    aside: wrapped('(', ')'),
    term: (element, walk, builder) => {
      builder.openBlock({ leadingLineBreaks: 1 });
      walk(element.children, builder);
      builder.closeBlock({ trailingLineBreaks: 1 });
    },
    picture: (element, _, builder) => {
      const alt = elementOf(element).attribs.alt?.trim();
      if (alt) builder.addInline(` [picture: ${alt}] `);
    },
    title: (element, _, builder) =>
      block(builder, () => {
        const text = textOfNodes(elementOf(element).children).replace(/\s+/g, ' ').trim();
        if (text) builder.addInline(`${'#'.repeat(Number(element.name?.[1]))} ${text}`);
      }),
  },
  selectors: Object.entries({
    skip: [...CLUTTER, ...HIDDEN],
    term: [...BLOCKS, 'dt', 'dd'],
    title: ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'],
    table: ['table'],
    field: ['input', 'select'],
    raised: ['sup'],
    lowered: ['sub'],
    struck: ['s', 'del', 'strike'],
    aside: ['rt'],
    picture: ['img'],
    inline: ['a'],
  }).flatMap(([format, selectors]) => selectors.map((selector) => ({ selector, format }))),
});

function textOfNodes(nodes: AnyNode[]): string {
  return convert(DomUtils.getOuterHTML(nodes, { encodeEntities: 'utf8' }));
}

/** For a fragment, such as a search result's snippet. */
export function htmlToText(html: string): string {
  survey(html);
  return convert(html);
}

export function readHtml(html: string): Content {
  const unread = survey(html);
  return { sections: sectionsByHeading(convert(html)), unread };
}
