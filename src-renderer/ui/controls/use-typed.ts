import { useLayoutEffect, useRef, useState } from 'react';

/**
 * What is typed in a field stays as typed, even if the value made of it reads differently. A value that changes for any
 * other cause, as when its file does, takes its place: the next key would otherwise save the old text over it.
 */
export function useTyped(
  value: string | undefined,
): [string | undefined, (text: string | undefined) => void] {
  const [typed, setTyped] = useState<{ text: string }>();
  const shown = useRef({ value, typed });
  /** Texts that were typed, and have not come back as the value yet. Some owners take a moment. */
  const awaited = useRef<string[]>([]);
  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { value, typed };
    const isKey = typed !== before.typed;
    if (!typed || (isKey && value !== before.value)) awaited.current = [];
    else if (isKey) {
      if (typed.text.trim() !== (value ?? '')) awaited.current.push(typed.text.trim());
    } else if (value !== before.value) {
      const at = awaited.current.indexOf(value ?? '');
      if (at < 0) setTyped(undefined);
      awaited.current.splice(0, at + 1);
    }
  }, [value, typed]);
  return [typed?.text, (text) => setTyped(text === undefined ? undefined : { text })];
}
