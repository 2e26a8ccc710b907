import { imageSize } from 'image-size';
import { attempt } from '../domain/attempt';

/** Undefined where the bytes are no picture of a known kind. */
export function pictureSize(bytes: Uint8Array): ReturnType<typeof imageSize> | undefined {
  // A small Buffer shares its memory with others, and the library reads past its end.
  return attempt(() => imageSize(new Uint8Array(bytes)));
}
