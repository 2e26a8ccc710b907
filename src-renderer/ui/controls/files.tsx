import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactElement, useRef } from 'react';
import { reporting } from '../overlays/toasts';
import { Button } from './button';

type FileInputProps = ComponentProps<'input'> & { onFiles: (files: [File, ...File[]]) => unknown };

/** A hidden file chooser, which its owner opens with `click()`. If `onFiles` rejects, the problem is shown. */
export function FileInput({ onFiles, ...rest }: FileInputProps): ReactElement {
  function take({ target }: { target: HTMLInputElement }): unknown {
    const [first, ...others] = target.files ?? [];
    // Otherwise the same file could not be chosen twice in a row.
    target.value = '';
    return first && onFiles([first, ...others]);
  }
  return <input {...rest} type="file" hidden onChange={reporting(take)} />;
}

/** A button that opens a file chooser. */
export function FileButton({ Icon, children, ...rest }: FileInputProps & { Icon: LucideIcon }): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button Icon={Icon} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <FileInput ref={input} {...rest} />
    </>
  );
}

export function saveFile(name: string | undefined, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
