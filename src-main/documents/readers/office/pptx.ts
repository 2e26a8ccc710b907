import type { Element } from 'domhandler';
import type { Content, Section } from '../../document';
import { gridOf, tableText } from '../table';
import { Part, attribute, child, children, descendants, nameOf, textIn } from './archive';
import { Unread, equationText, graphicText, joinMarks, pictureText, plainLines, withLook } from './drawings';
import { asDrawn } from './symbols';

const isSet = (element: Element | undefined, name: string): boolean =>
  /^(1|true)$/.test(attribute(element, name) ?? '');
const roleOf = (shape: Element): string => attribute(child(shape, 'nvSpPr', 'nvPr', 'ph'), 'type') ?? '';
const isTitle = (shape: Element): boolean => /^(title|ctrTitle)$/.test(roleOf(shape));

function runText(run: Element): string {
  const name = nameOf(run);
  if (name === 'br') return '\n';
  if (name === 'm') return children(run).map(equationText).join('');
  const properties = child(run, 'rPr');
  const baseline = Number.parseInt(attribute(properties, 'baseline') ?? '0');
  const fontOf = (kind: string): string | undefined => attribute(child(properties, kind), 'typeface');
  const text = asDrawn(textIn(child(run, 't')), fontOf('latin'), () => '[symbol]').replace(
    /[\uF020-\uF0FF]/g,
    (one) => asDrawn(one, fontOf('sym'), () => '[symbol]'),
  );
  return withLook(text, {
    struck: /^(sng|dbl)/.test(attribute(properties, 'strike') ?? ''),
    shift: baseline > 0 ? 'raised' : baseline < 0 ? 'lowered' : undefined,
  });
}

function bodyText(shape: Element): string {
  return children(child(shape, 'txBody'), 'p')
    .map(
      (line) =>
        '  '.repeat(Math.min(8, Math.abs(Number(attribute(child(line, 'pPr'), 'lvl')) || 0))) +
        joinMarks(children(line).map(runText).join('')),
    )
    .filter((line) => line.trim())
    .join('\n');
}

function tableOf(table: Element): string {
  const rows = children(table, 'tr').map((row) =>
    children(row, 'tc')
      .filter((cell) => !isSet(cell, 'hMerge') && !isSet(cell, 'vMerge'))
      .map((cell) => ({
        text: bodyText(cell),
        columns: Number(attribute(cell, 'gridSpan') ?? 1),
        rows: Number(attribute(cell, 'rowSpan') ?? 1),
      })),
  );
  return tableText(gridOf(rows));
}

function shapeTexts(shape: Element, slide: Part, unread: Unread): string[] {
  const inner = (parent: Element | undefined): string[] =>
    children(parent).flatMap((one) => shapeTexts(one, slide, unread));
  switch (nameOf(shape)) {
    case 'sp':
      return isTitle(shape) || roleOf(shape) === 'sldNum' ? [] : [bodyText(shape)];
    case 'pic':
      return [pictureText(child(shape, 'nvPicPr', 'cNvPr'), unread)];
    case 'AlternateContent':
      return inner(children(shape)[0]);
    case 'graphicData': {
      const table = child(shape, 'tbl');
      const text = table ? tableOf(table) : graphicText(shape, slide, unread);
      if (text === undefined) unread.add('embedded object');
      return [text ?? ''];
    }
    default:
      return inner(shape);
  }
}

export async function readPptx(bytes: Buffer): Promise<Content> {
  const main = await Part.mainOf(bytes, 'ppt/presentation.xml');
  const unread = new Unread();
  const sections = children(child(main.root, 'sldIdLst')).flatMap(({ attribs }, at): Section[] => {
    // A slide has an `id` of its own beside that of its relationship.
    const slide = main.withId(Object.entries(attribs).find(([key]) => key.endsWith(':id'))?.[1]);
    if (!slide?.root) {
      unread.add('damaged slide');
      return [];
    }
    const title = descendants(slide.root, 'sp').filter(isTitle).map(bodyText).join(' ').replace(/\s+/g, ' ');
    const notes = descendants(slide.ofType('notesSlide')[0]?.root, 'sp')
      .filter((shape) => roleOf(shape) === 'body')
      .map(bodyText)
      .join('\n');
    const comments = slide
      .ofType('comments')
      .flatMap(({ root }) => [...descendants(root, 'text').map(textIn), ...plainLines(root)]);
    const texts = [
      title && `# ${title}`,
      /^(0|false)$/.test(attribute(slide.root, 'show') ?? '') && '[This slide is hidden]',
      ...shapeTexts(slide.root, slide, unread),
      notes && `[Speaker notes]\n${notes}`,
      ...comments.map((comment) => `[Comment] ${comment}`),
    ];
    return [
      {
        text: texts.filter(Boolean).join('\n\n'),
        place: { slide: at + 1, ...(title && { headings: [title] }) },
      },
    ];
  });
  return { sections, unread: unread.list() };
}
