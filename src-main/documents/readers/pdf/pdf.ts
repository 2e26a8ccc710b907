import { getDocumentProxy } from 'unpdf';
import {
  type Content,
  LOCKED,
  type ReadOptions,
  type Section,
  Unreadable,
  pagesInWords,
} from '../../document';
import { OCR_CAVEAT, withOcr } from '../../ocr';
import { MAX_MEGAPIXELS } from '../picture';
import { type Piece, pageText } from './layout';
import { type Page, picturesOn } from './scans';

const MAX_PAGES = 5000;
const MAX_SCANNED_PAGES = 20;
/** A page with less text between its margins may be a scan that bears a stamp or a page number. */
const LITTLE_TEXT = 80;
const MARGIN_SHARE = 0.08;

const asset = async (name: string): Promise<Uint8Array> => (await import('./assets')).assetNamed(name);

const OPTIONS = {
  verbosity: 0,
  maxImageSize: MAX_MEGAPIXELS * 1e6,
  useWorkerFetch: false,
  CMapReaderFactory: class {
    fetch = async ({ name }: { name: string }) => ({
      cMapData: await asset(`${name}.bcmap`),
      isCompressed: true,
    });
  },
};

interface Annotation {
  subtype: string;
  hidden?: boolean;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  checkBox?: boolean;
  radioButton?: boolean;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
}

/** Filled fields and comments are no part of a page's text. */
function annotationLine(annotation: Annotation): string[] {
  const { subtype, fieldValue, options, contentsObj } = annotation;
  if (annotation.hidden || subtype === 'Popup' || subtype === 'Link') return [];
  if (subtype === 'StrikeOut')
    return [`[Some text on this page is struck out] ${contentsObj?.str ?? ''}`.trim()];
  if (subtype !== 'Widget') return contentsObj?.str ? [`[Comment] ${contentsObj.str}`] : [];
  if (annotation.radioButton && annotation.buttonValue !== fieldValue) return [];
  const value = annotation.checkBox
    ? fieldValue && fieldValue !== 'Off'
      ? 'checked'
      : 'not checked'
    : [fieldValue ?? []]
        .flat()
        .map((one) => options?.find(({ exportValue }) => exportValue === one)?.displayValue ?? one)
        .join(', ');
  return value ? [`[Field] ${annotation.alternativeText || annotation.fieldName}: ${value}`] : [];
}

async function textOf(page: Page): Promise<{ text: string; isSparse: boolean }> {
  const { items } = await page.getTextContent();
  const pieces = items.flatMap((item): Piece[] => {
    if (!('str' in item)) return [];
    const [a, b, c, d, x, y] = item.transform as [number, number, number, number, number, number];
    const isVertical = item.dir === 'ttb';
    const angle = Math.atan2(b, a) - (isVertical ? Math.PI / 2 : 0);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const width = isVertical ? item.height : item.width;
    return [
      {
        text: item.str,
        x: x * cos + y * sin,
        y: y * cos - x * sin,
        width,
        size: Math.hypot(c, d) || 1,
        rtl: item.dir === 'rtl',
      },
    ];
  });
  const annotations: Annotation[] = await page.getAnnotations();
  const text = [pageText(pieces), annotations.flatMap(annotationLine).join('\n')]
    .filter(Boolean)
    .join('\n\n');
  const [, bottom = 0, , top = 0] = page.view;
  const margin = (top - bottom) * MARGIN_SHARE;
  const stamped = items.flatMap((item) =>
    'str' in item && (item.transform[5] < bottom + margin || item.transform[5] > top - margin)
      ? item.str
      : [],
  );
  return { text, isSparse: text.length - stamped.join('').length < LITTLE_TEXT };
}

/** Adds to each section what OCR finds on its page, and gives the pages where it found something. */
function readScans(scans: { page: Page; section: Section }[], signal?: AbortSignal): Promise<number[]> {
  return withOcr(async (recognise) => {
    const read = new Set<number>();
    for (const { page, section } of scans) {
      for (const picture of (await picturesOn(page)).pictures) {
        signal?.throwIfAborted();
        const text = await recognise(picture);
        if (text) read.add(page.pageNumber);
        section.text = `${section.text}\n\n${text}`.trim();
      }
      page.cleanup();
    }
    return [...read];
  });
}

export async function readPdf(bytes: Buffer, { ocr, signal }: ReadOptions): Promise<Content> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), OPTIONS).catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Unreadable(LOCKED) : error;
  });
  try {
    // A picture's dictionary is never compressed, and asking a page for its pictures would decode them all.
    const hasPictures = /\/Subtype\s*\/Image/.test(bytes.toString('latin1'));
    const sections: Section[] = [];
    const scans: { page: Page; section: Section }[] = [];
    const [damaged, textless]: [number[], number[]] = [[], []];
    for (let number = 1; number <= Math.min(pdf.numPages, MAX_PAGES); number++) {
      signal?.throwIfAborted();
      try {
        const page = await pdf.getPage(number);
        const { text, isSparse } = await textOf(page);
        const section = { text, place: { page: number } };
        sections.push(section);
        if (hasPictures && isSparse) scans.push({ page, section });
        else if (!section.text && !(await picturesOn(page)).isBlank) textless.push(number);
        page.cleanup();
      } catch {
        damaged.push(number);
      }
    }
    const tried = ocr === false ? [] : scans.slice(0, MAX_SCANNED_PAGES);
    const read = tried.length > 0 ? await readScans(tried, signal) : [];
    const empty = (some: typeof scans): number[] =>
      some.flatMap(({ page, section }) => (section.text ? [] : page.pageNumber));
    const pages = (numbers: number[], why: string): string[] =>
      numbers.length > 0 ? [`${pagesInWords(numbers)} (${why})`] : [];
    const { info } = await pdf.getMetadata();
    const unread = [
      ...pages(damaged, 'damaged'),
      ...pages(
        [...textless, ...empty(tried)].sort((a, b) => a - b),
        'no text could be made out',
      ),
      ...(ocr === false
        ? pages(empty(scans), 'scanned')
        : pages(
            scans.slice(tried.length).map(({ page }) => page.pageNumber),
            `scanned, and OCR reads ${MAX_SCANNED_PAGES} pages of a file`,
          )),
      ...(pdf.numPages > MAX_PAGES ? [`the pages after ${MAX_PAGES}`] : []),
      ...(hasPictures && sections.length > read.length + empty(scans).length
        ? ['any pictures beside the text']
        : []),
      ...('IsXFAPresent' in info && info.IsXFAPresent ? ['the XFA form'] : []),
      ...Object.values<{ filename: string }>((await pdf.getAttachments()) ?? {}).map(
        ({ filename }) => `the attachment ${filename}`,
      ),
    ];
    return {
      sections,
      unread,
      notes: read.length > 0 ? [`OCR, ${OCR_CAVEAT}, read ${pagesInWords(read)}.`] : [],
    };
  } finally {
    await pdf.destroy();
  }
}
