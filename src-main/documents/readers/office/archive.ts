// An Office file is a zip archive of XML parts, which name each other through relationships.
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { inflateRawSync } from 'node:zlib';
import { type Element, isTag } from 'domhandler';
import { DomUtils, parseDocument } from 'htmlparser2';
import { type Entry, type ZipFile, fromBufferPromise } from 'yauzl';
import { decodeText } from '../../../workspace/text/encoding';
import { LOCKED, Unreadable } from '../../document';
import { isZip } from '../../formats';

const MAX_UNPACKED_MIB = 200;
/** A part's tree takes some twenty times its size. */
const MAX_TREE_MIB = 40;

/** An encrypted file is no zip archive, but a container with a stream of this name. */
export function refuseLocked(bytes: Buffer): void {
  if (!isZip(bytes) && bytes.includes('EncryptedPackage', 0, 'utf16le')) throw new Unreadable(LOCKED);
}

const DEFLATED = 8;

/** A large part is inflated in one piece, which takes a third of the time and memory of a stream. */
async function contentOf(zip: ZipFile, entry: Entry): Promise<Buffer> {
  const { uncompressedSize: size, compressionMethod } = entry;
  if (size < 2 ** 20 || compressionMethod !== DEFLATED || entry.isEncrypted())
    return buffer(await zip.openReadStreamPromise(entry));
  const packed = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
  return inflateRawSync(packed, { chunkSize: size + 1, maxOutputLength: size });
}

/** The stated sizes are added up first. Unpacking then stops at the first byte beyond a stated size. */
export async function unpack(bytes: Buffer): Promise<Map<string, Buffer>> {
  refuseLocked(bytes);
  if (!isZip(bytes)) throw new Error('it does not begin as such a file does.');
  const zip = await fromBufferPromise(bytes);
  const entries = [];
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    if ((size += entry.uncompressedSize) > MAX_UNPACKED_MIB * 2 ** 20)
      throw new Unreadable(`unpacks to more than ${MAX_UNPACKED_MIB} MiB, so it is not read.`);
    entries.push(entry);
  }
  const parts = new Map<string, Buffer>();
  for (const entry of entries) parts.set(entry.fileName.toLowerCase(), await contentOf(zip, entry));
  return parts;
}

/** XML is UTF-8, or else begins with a byte order mark. */
export const xmlText = (bytes: Buffer): string =>
  bytes[0]! >= 0xfe ? decodeText(bytes).text : bytes.toString();

/** Names are compared without their prefix, which each program may choose for itself. */
export const nameOf = ({ name }: Element): string => name.slice(name.indexOf(':') + 1);

export const children = (parent: Element | undefined, name?: string): Element[] =>
  parent?.children.filter(isTag).filter((one) => !name || nameOf(one) === name) ?? [];

export const child = (parent: Element | undefined, ...path: string[]): Element | undefined =>
  path.reduce((at, name) => children(at, name)[0], parent);

export const descendants = (parent: Element | undefined, name: string): Element[] =>
  DomUtils.findAll((one) => nameOf(one) === name, parent?.children ?? []);

export const attribute = (element: Element | undefined, name = 'val'): string | undefined =>
  Object.entries(element?.attribs ?? {}).findLast(([key]) => key === name || key.endsWith(`:${name}`))?.[1];

export const textIn = (element: Element | undefined): string =>
  element ? DomUtils.textContent(element) : '';

/** For a switch such as `<w:strike/>`, which is on unless it says otherwise. */
export const isOn = (element: Element | undefined): boolean =>
  element !== undefined && !/^(0|false|off)$/.test(attribute(element) ?? '');

export class Part {
  private relationships?: Element[];
  private tree?: Element;

  constructor(
    private readonly files: Map<string, Buffer>,
    readonly path: string,
  ) {}

  static mainIn(files: Map<string, Buffer>, usualPath: string): Part {
    return new Part(files, '').ofType('officeDocument')[0] ?? new Part(files, usualPath);
  }

  static async mainOf(bytes: Buffer, usualPath: string): Promise<Part> {
    const main = Part.mainIn(await unpack(bytes), usualPath);
    if (!main.root) throw new Error('its main part is missing.');
    return main;
  }

  get bytes(): Buffer | undefined {
    return this.files.get(this.path.toLowerCase());
  }

  get root(): Element | undefined {
    const { bytes } = this;
    if (!bytes || this.tree) return this.tree;
    if (bytes.length > MAX_TREE_MIB * 2 ** 20)
      throw new Unreadable(
        `unpacks to more than ${MAX_TREE_MIB} MiB of text and formatting, so it is not read.`,
      );
    return (this.tree = parseDocument(xmlText(bytes), { xmlMode: true }).children.find(isTag));
  }

  ofType(type: string): Part[] {
    return this.related(({ Type = '' }) => Type.endsWith(`/${type}`));
  }

  withId(id: string | undefined): Part | undefined {
    return this.related(({ Id }) => Id === id)[0];
  }

  private related(matches: (attributes: Record<string, string | undefined>) => boolean): Part[] {
    const { dir, base } = posix.parse(this.path);
    this.relationships ??= children(new Part(this.files, posix.join(dir, '_rels', `${base}.rels`)).root);
    return this.relationships
      .filter(({ attribs }) => matches(attribs))
      .map(
        ({ attribs }) =>
          new Part(
            this.files,
            posix.join('/', attribs.Target?.startsWith('/') ? '' : dir, attribs.Target ?? '').slice(1),
          ),
      );
  }
}
