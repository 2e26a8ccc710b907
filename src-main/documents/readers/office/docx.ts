// Converters to HTML drop headers, equations and the numbers of clauses, so this walks the file's own elements.
import type { Element } from 'domhandler';
import type { Content, Section } from '../../document';
import { sectionsByHeading } from '../markdown';
import { type Cell, gridOf, tableText } from '../table';
import { Part, attribute, child, children, descendants, isOn, nameOf, textIn } from './archive';
import { Unread, equationText, graphicText, joinMarks, pictureText, withLook } from './drawings';
import { Numbering } from './numbering';
import { asDrawn } from './symbols';

const NOTES = { footnote: 'Footnotes', endnote: 'Endnotes', comment: 'Comments' };
type NoteKind = keyof typeof NOTES;
const SHIFTS = { superscript: 'raised', subscript: 'lowered' } as const;
const SIGNS: Record<string, string> = { tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };

/** Rows and cells may stand inside content controls. */
const within = (parent: Element, name: string): Element[] =>
  children(parent).flatMap((one) =>
    nameOf(one) === name ? [one] : /^(sdt|sdtContent|customXml)$/.test(nameOf(one)) ? within(one, name) : [],
  );

class WordText {
  readonly unread = new Unread();
  /** The ids of the notes that the text refers to, in the order that gives them their numbers. */
  readonly referred: Record<NoteKind, (string | undefined)[]> = { footnote: [], endnote: [], comment: [] };
  private readonly numbering: Numbering;
  private readonly styles: Map<string | undefined, Element>;

  constructor(private part: Part) {
    this.numbering = new Numbering(part.ofType('numbering')[0]?.root);
    this.styles = new Map(
      children(part.ofType('styles')[0]?.root, 'style').map((style) => [attribute(style, 'styleId'), style]),
    );
  }

  textOf(part: Part, element = part.root): string {
    this.part = part;
    return this.inside(element)
      .replace(/\n{3,}/g, '\n\n')
      .trim();
  }

  private inside(parent: Element | undefined): string {
    return children(parent)
      .map((element) => this.element(element))
      .join('');
  }

  private element(element: Element): string {
    const name = nameOf(element);
    switch (name) {
      case 't':
      case 'delText':
        return textIn(element);
      case 'p':
        return this.paragraph(element);
      case 'r':
        return this.run(element);
      case 'tbl':
        return `\n${this.table(element)}\n\n`;
      case 'del':
        return withLook(this.inside(element), { struck: true });
      case 'oMath':
        return equationText(element);
      case 'AlternateContent':
        return this.inside(children(element)[0]);
      case 'txbxContent':
        return `\n${this.inside(element)}`;
      case 'rt':
        return `(${this.inside(element)})`;
      case 'sdt':
        return isOn(child(element, 'sdtPr', 'showingPlcHdr')) ? '[not filled in]' : this.inside(element);
      case 'checkBox':
        return isOn(child(element, 'checked') ?? child(element, 'default')) ? '☑' : '☐';
      case 'ddList':
        return (
          attribute(children(element, 'listEntry')[Number(attribute(child(element, 'result')) ?? 0)]) ?? ''
        );
      case 'sym': {
        const stored = String.fromCharCode(0xf000 | parseInt(attribute(element, 'char') ?? '', 16));
        const drawn = asDrawn(stored, attribute(element, 'font'), () => stored);
        return drawn === stored ? this.leaveOut('symbol') : drawn;
      }
      case 'footnoteReference':
      case 'endnoteReference':
      case 'commentReference': {
        const kind = name.replace('Reference', '') as NoteKind;
        return `[${kind} ${this.referred[kind].push(attribute(element, 'id'))}]`;
      }
      case 'pic':
      case 'imagedata':
        return pictureText(descendants(this.frameOf(element), 'docPr')[0], this.unread);
      case 'graphicData': {
        const text = graphicText(element, this.part, this.unread);
        return text === undefined ? this.inside(element) : `\n\n${text}\n\n`;
      }
      case 'object':
      case 'altChunk':
        return this.leaveOut('embedded object');
      case 'moveFrom':
        return '';
      default:
        return name.endsWith('Pr') ? '' : Object.hasOwn(SIGNS, name) ? SIGNS[name]! : this.inside(element);
    }
  }

  private frameOf(picture: Element): Element | undefined {
    return (picture.parent?.parent?.parent as Element | null) ?? undefined;
  }

  private leaveOut(noun: string): string {
    this.unread.add(noun);
    return `[${noun}]`;
  }

  /** A style, and those that it is based on. */
  private stylesOf(id: string | undefined): Element[] {
    const chain = new Set<Element>();
    for (
      let style = this.styles.get(id);
      style && !chain.has(style);
      style = this.styles.get(attribute(child(style, 'basedOn')))
    )
      chain.add(style);
    return [...chain];
  }

  private run(run: Element): string {
    const sources = [run, ...this.stylesOf(attribute(child(run, 'rPr', 'rStyle')))];
    const setting = (name: string): Element | undefined =>
      sources.map((one) => child(one, 'rPr', name)).find(Boolean);
    const font = attribute(setting('rFonts'), 'ascii');
    const text = children(run)
      .map((part) =>
        nameOf(part) === 't'
          ? asDrawn(textIn(part), font, () => this.leaveOut('symbol'))
          : this.element(part),
      )
      .join('');
    if (isOn(setting('vanish'))) {
      if (text.trim()) this.unread.add('hidden passage');
      return '';
    }
    const shift = child(run, 't') && SHIFTS[attribute(setting('vertAlign')) as keyof typeof SHIFTS];
    return withLook(text, { struck: isOn(setting('strike')) || isOn(setting('dstrike')), shift });
  }

  private paragraph(paragraph: Element): string {
    const styleId = attribute(child(paragraph, 'pPr', 'pStyle'));
    const styles = this.stylesOf(styleId);
    const setting = (...path: string[]): string | undefined =>
      [paragraph, ...styles].map((one) => attribute(child(one, 'pPr', ...path))).find(Boolean);
    const [listId, level] = [
      setting('numPr', 'numId'),
      Math.min(8, Math.abs(Number(setting('numPr', 'ilvl')) || 0)),
    ];
    const label = listId ? this.numbering.next(listId, level) : '';
    const text = joinMarks(this.inside(paragraph)).trim();
    if (!text) return '';
    const [isNamed, digit = 1] =
      /^(?:heading ?([1-9])|title)$/i.exec(attribute(child(styles[0], 'name')) ?? styleId ?? '') ?? [];
    const rank = isNamed ? Number(digit) : Number(setting('outlineLvl') ?? 9) + 1;
    const line = label ? `${label} ${text}` : text;
    if (rank <= 9) return `\n${'#'.repeat(Math.min(rank, 6))} ${line.replace(/\s+/g, ' ')}\n\n`;
    return label ? `${'  '.repeat(level)}${line}\n\n` : `${line.replace(/^#/, '\\#')}\n\n`;
  }

  private table(table: Element): string {
    /** The cell in each column that later rows may continue. */
    const above = new Map<number, Cell>();
    const rows = within(table, 'tr').map((row) => {
      let column = Number(attribute(child(row, 'trPr', 'gridBefore')) ?? 0);
      const cells: Cell[] = column > 0 ? [{ text: '', columns: column }] : [];
      for (const element of within(row, 'tc')) {
        const columns = Number(attribute(child(element, 'tcPr', 'gridSpan')) ?? 1);
        const merge = child(element, 'tcPr', 'vMerge');
        const continued = merge && attribute(merge) !== 'restart' && above.get(column);
        if (continued) continued.rows = (continued.rows ?? 1) + 1;
        else {
          cells.push({ text: this.inside(element), columns });
          above.set(column, cells.at(-1)!);
        }
        column += columns;
      }
      return cells;
    });
    // A table of one column is a frame around text.
    return rows.every((row) => row.length < 2)
      ? rows
          .flat()
          .map(({ text }) => text)
          .join('')
      : tableText(gridOf(rows));
  }
}

function titled(title: string, texts: string[]): Section[] {
  const text = [...new Set(texts)].filter(Boolean).join('\n\n');
  return text ? [{ text: `[${title}]\n${text}`, place: { headings: [title] } }] : [];
}

export async function readDocx(bytes: Buffer): Promise<Content> {
  const main = await Part.mainOf(bytes, 'word/document.xml');
  const word = new WordText(main);
  const body = sectionsByHeading(word.textOf(main));
  const margin = (type: string): string[] => main.ofType(type).map((part) => word.textOf(part));
  const notes = (Object.keys(NOTES) as NoteKind[]).flatMap((kind) =>
    main.ofType(`${kind}s`).flatMap((part) => {
      const byId = new Map(children(part.root).map((note) => [attribute(note, 'id'), note]));
      const texts = word.referred[kind].map((id, at) => {
        const note = byId.get(id);
        const author = attribute(note, 'author');
        return note ? `[${kind} ${at + 1}] ${author ? `${author}: ` : ''}${word.textOf(part, note)}` : '';
      });
      return titled(NOTES[kind], texts);
    }),
  );
  const sections = [
    ...titled('Page header', margin('header')),
    ...body,
    ...notes,
    ...titled('Page footer', margin('footer')),
  ];
  return { sections, unread: word.unread.list() };
}
