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

export const bytesOf = (base64: string): Uint8Array<ArrayBuffer> => {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
};
