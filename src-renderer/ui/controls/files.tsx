import type { ComponentProps, ReactElement } from 'react';
import { reporting } from '../overlays/toasts';

/** A hidden file chooser, which its owner opens with `click()`. If `onFiles` rejects, the problem is shown. */
export function FileInput({
  onFiles,
  ...rest
}: ComponentProps<'input'> & { onFiles: (files: [File, ...File[]]) => unknown }): ReactElement {
  function take({ target }: { target: HTMLInputElement }): unknown {
    const [first, ...others] = target.files ?? [];
    // Otherwise the same file could not be chosen twice in a row.
    target.value = '';
    return first && onFiles([first, ...others]);
  }
  return <input {...rest} type="file" hidden onChange={reporting(take)} />;
}

export function saveFile(name: string | undefined, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
