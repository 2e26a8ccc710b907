/** For a picture, which has no style sheet: gives the colour that a token, or any CSS colour, has in the present theme. */
export function palette(): (name: string) => string {
  const found = new Map<string, string>();
  return (name) => {
    if (!found.has(name)) {
      const probe = document.body.appendChild(document.createElement('i'));
      probe.style.color = /^[\w-]+$/.test(name) ? `var(--${name})` : name;
      found.set(name, getComputedStyle(probe).color);
      probe.remove();
    }
    return found.get(name) ?? '';
  };
}
