import { FileText } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import { bytesOf } from '../../../bridge/base64';
import { useCall } from '../../../bridge/use-call';

/** Not SVG, whose address as a blob would be a page of this origin. */
export const isPicture = (name: string): boolean => /\.(png|jpe?g|gif|webp|avif)$/i.test(name);

export function Thumbnail({ picture }: { picture: Blob | undefined }): ReactElement {
  const show = useCallback(
    (image: HTMLImageElement) => {
      const address = picture ? URL.createObjectURL(picture) : '';
      image.src = address;
      return () => URL.revokeObjectURL(address);
    },
    [picture],
  );
  return picture ? <img ref={show} className="thumbnail" alt="" /> : <FileText />;
}

const blobs = new WeakMap<object, Blob>();

/** Of a picture that a run's message carried. */
export function SentThumbnail({ runId, path }: { runId: string; path: string }): ReactElement {
  const { value: file } = useCall('attachment.read', { run_id: runId, path });
  if (file && !blobs.has(file)) blobs.set(file, new Blob([bytesOf(file.base64)]));
  return <Thumbnail picture={file && blobs.get(file)} />;
}
