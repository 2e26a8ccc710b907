import { fileNameOf, splitMessage } from '@domain/files/attached';
import { oneLine } from '../../ui/text/format';

/** One line that names a message: its words or, with none, its files. */
export function titleOfMessage(message: string): string {
  const { words, files } = splitMessage(message);
  return oneLine(words || files.map(fileNameOf).join(', '));
}
