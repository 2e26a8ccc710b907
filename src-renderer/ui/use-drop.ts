import { type DOMAttributes, type DragEvent, useState } from 'react';

/** Whether data of this type is held over an element, and the props that let the element take it. */
export function useDrop(
  type: string,
  onDrop: (data: DataTransfer) => void,
): [boolean, DOMAttributes<HTMLElement>] {
  const [over, setOver] = useState(false);
  function claim(event: DragEvent): boolean {
    if (!event.dataTransfer.types.includes(type)) return false;
    event.preventDefault();
    // What lies around the element must not take it too.
    event.stopPropagation();
    return true;
  }
  const props: DOMAttributes<HTMLElement> = {
    onDragOver: (event) => setOver(claim(event)),
    onDragLeave: () => setOver(false),
    onDrop(event) {
      setOver(false);
      if (claim(event)) onDrop(event.dataTransfer);
    },
  };
  return [over, props];
}
