import Papa from 'papaparse';
import type { Value } from './xlsx';

/** What a spreadsheet would work out, also after spaces or in full-width letters. A plain number is only itself. */
const FORMULA = /^(?![-+]\d[\d.,]*%?$)(?:[\t\r]|\s*[-+=@＝＋－＠])/;

/** One row. No cell becomes a formula: such a text gets an apostrophe before it. */
export const csvLine = (cells: Value[]): string =>
  `${Papa.unparse([cells], { escapeFormulae: FORMULA, quotes: (cell) => /[;\t]/.test(String(cell)) })}\r\n`;
