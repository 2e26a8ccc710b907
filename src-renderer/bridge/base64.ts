import { fail } from '@domain/problem';

/** A file's bytes, as they travel inside a command. */
export async function base64Of(file: File): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  if (typeof reader.result !== 'string')
    fail('bad_input', `${file.name} cannot be read. Is it a folder, or has it moved?`);
  return reader.result.split(',')[1] ?? '';
}
