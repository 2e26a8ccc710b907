import type { Context } from 'muster/skill';

/** Puts the picture before the model, and gives the result that says so. */
export async function showPicture(context: Context, given: string): Promise<string> {
  const { path, bytes } = await context.workspace.readBytes(given);
  const { pictureForModel } = await import('../../src-main/documents/picture-for-model');
  const picture = await pictureForModel(Buffer.from(bytes)).catch((cause: Error) => {
    throw new Error(`${path} cannot be shown as a picture. ${cause.message}`, { cause });
  });
  await context.showPicture(picture);
  await context.workspace.shown(path, 'converted');
  return `The picture ${path} is shown to you.`;
}
