// The character maps of Chinese, Japanese and Korean fonts, which PDF.js would fetch. They are bundled here, and loaded only for a PDF that needs one.
const FILES = import.meta.glob<string>('../../../../node_modules/pdfjs-dist/cmaps/*.bcmap', {
  query: '?url&inline',
  import: 'default',
  eager: true,
  exhaustive: true,
});

export function assetNamed(name: string): Uint8Array {
  const url = Object.entries(FILES).find(([path]) => path.endsWith(`/${name}`))?.[1];
  if (!url) throw new Error(`There is no ${name}.`);
  return new Uint8Array(Buffer.from(url.slice(url.indexOf(',') + 1), 'base64'));
}
