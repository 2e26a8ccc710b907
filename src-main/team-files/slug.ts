export function slugOf(name: string): string {
  return (
    name
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 50)
      .replace(/\p{Cs}$/u, '') ?? 'team'
  );
}
