import type { LocalContext, Setting } from 'muster/skill';

export const PAGE_SETTING: Record<string, Setting> = {
  page_chars: { type: 'number', default: 6000, description: 'Characters in one page of a result.' },
};

export const PAGE_PARAMETER = { page: { type: 'integer', minimum: 1 } };

/** Pieces of at most `size` characters that add up to `text`. They end at a line or word where one is near. */
export function paginate(text: string, size: number): string[] {
  const pages: string[] = [];
  for (let start = 0; start < text.length;) {
    let page = text.slice(start, start + size);
    if (start + size < text.length) {
      const end = ['\n', ' '].map((mark) => page.lastIndexOf(mark) + 1).find((at) => at > size / 2);
      page = end ? page.slice(0, end) : page.replace(/[\uD800-\uDBFF]$/, '');
    }
    pages.push(page);
    start += page.length;
  }
  return pages;
}

interface Page {
  /** It says how to get the next. */
  text: string;
  /** Where it lies in the whole. */
  from: number;
  to: number;
}

export const pageSize = ({ settings }: LocalContext): number =>
  Math.max(200, Math.floor(Number(settings.page_chars)));

/** `header` is repeated on later pages. */
export function cutPage(text: string, page: number, context: LocalContext, header = ''): Page {
  const pages = paginate(text, pageSize(context));
  if (page === 1 && pages.length <= 1) return { text, from: 0, to: text.length };
  const shown = pages[page - 1];
  if (shown === undefined)
    throw new Error(`There is no page ${page}. The last is ${Math.max(1, pages.length)}.`);
  const next = page < pages.length ? ` For more, call again with page ${page + 1}.` : '';
  const from = pages.slice(0, page - 1).reduce((sum, { length }) => sum + length, 0);
  const body = (page > 1 ? header : '') + shown;
  return {
    text: `${body}\n[Page ${page} of ${pages.length}.${next}]`,
    from,
    to: from + shown.length,
  };
}

export function pageOf(text: string, page: number, context: LocalContext): string {
  return cutPage(text, page, context).text;
}

/** The first `most` names, and how many more there are. */
export function listed(names: string[], most: number): string {
  const more = names.length > most ? `, and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + more;
}
