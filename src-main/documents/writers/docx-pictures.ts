import { ImageRun } from 'docx';
import { fail } from '../../domain/problem';
import { pictureSize } from '../picture-size';

/** The room between a page's margins, in pixels. */
const ROOM = { width: 600, height: 850 };
/** One clear pixel, for programs that cannot show SVG. */
const BLANK = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=';

export function pictureRun(data: Buffer, path: string, description: string, id: number): ImageRun {
  const refuse = (): never =>
    fail('bad_input', `Nothing was written. ${path} is no PNG, JPEG, GIF, BMP or SVG picture.`);
  const { width, height, type } = pictureSize(data) ?? refuse();
  const scale = Math.min(1, ROOM.width / width, ROOM.height / height);
  const common = {
    data,
    transformation: { width: width * scale, height: height * scale },
    altText: { id: String(id), name: `Picture ${id}`, description },
  };
  if (type === 'svg')
    return new ImageRun({ ...common, type, fallback: { type: 'png', data: Buffer.from(BLANK, 'base64') } });
  return type === 'png' || type === 'jpg' || type === 'gif' || type === 'bmp'
    ? new ImageRun({ ...common, type })
    : refuse();
}
