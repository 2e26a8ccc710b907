// Reads what a GGUF file's header says, without the native library and without trusting any count in it.
import { open, stat } from 'node:fs/promises';
import { fail, toProblem } from '../../domain/problem';
import { type ModelShape, shapeOf } from '../local-context';

export interface GgufFacts extends ModelShape {
  size_bytes: number;
  kind: 'completion' | 'embedding';
  thinks: boolean;
  /** Unknown for a model that comes in several files. */
  parameters?: number;
}

const FIRST_READ_BYTES = 1 << 20;
const MAX_HEADER_BYTES = 1 << 28;
const [UINT16, UINT32, INT32, STRING, ARRAY, UINT64] = [2, 4, 5, 8, 9, 10];
/** Bytes of a value, by its type's number. */
const VALUE_BYTES = [1, 1, 2, 2, 4, 4, 4, 1, undefined, undefined, 8, 8, 8];
/** Bits a weight, by the tensor type's number. Any other takes at least one, and llama.cpp checks the rest. */
const WEIGHT_BITS = new Map([
  [0, 32],
  [1, 16],
  [2, 4.5],
  [3, 5],
  [6, 5.5],
  [7, 6],
  [8, 8.5],
  [10, 2.625],
  [11, 3.4375],
  [12, 4.5],
  [13, 5.5],
  [14, 6.5625],
  [30, 16],
]);

/** The header goes on to at least `needed` bytes. */
class PastEnd extends Error {
  constructor(readonly needed: number) {
    super('the header is incomplete');
  }
}

class Cursor {
  at = 0;

  constructor(private readonly bytes: Buffer) {}

  skip(count: number): number {
    if (this.at + count > this.bytes.length) throw new PastEnd(this.at + count);
    this.at += count;
    return this.at - count;
  }

  u32(): number {
    return this.bytes.readUInt32LE(this.skip(4));
  }

  u64(): number {
    return this.u32() + this.u32() * 2 ** 32;
  }

  text(): string {
    return this.bytes.toString('utf8', this.skip(this.u64()), this.at);
  }

  /** Only whole numbers and text are of use here. */
  value(type: number): number | string | undefined {
    if (type === UINT16) return this.bytes.readUInt16LE(this.skip(2));
    if (type === UINT32 || type === INT32) return this.u32();
    if (type === UINT64) return this.u64();
    if (type === STRING) return this.text();
    const [itemType, count] = type === ARRAY ? [this.u32(), this.u64()] : [type, 1];
    const bytes = VALUE_BYTES[itemType];
    if (itemType === STRING) for (let item = 0; item < count; item++) this.skip(this.u64());
    else if (bytes) this.skip(bytes * count);
    else throw new Error(`it has a value of the unknown type ${itemType}`);
    return undefined;
  }
}

interface Header {
  values: Map<string, unknown>;
  tensors: number;
  parameters: number;
  /** Where the last tensor ends. */
  end: number;
}

function parseHeader(bytes: Buffer): Header {
  const cursor = new Cursor(bytes);
  cursor.skip(4);
  const version = cursor.u32();
  if (version !== 2 && version !== 3) throw new Error(`its version is ${version}, where 2 and 3 are known`);
  const [tensors, entries] = [cursor.u64(), cursor.u64()];
  const values = new Map<string, unknown>();
  for (let entry = 0; entry < entries; entry++) values.set(cursor.text(), cursor.value(cursor.u32()));
  let dataBytes = 0;
  let parameters = 0;
  for (let tensor = 0; tensor < tensors; tensor++) {
    cursor.skip(cursor.u64());
    let weights = 1;
    for (let dimensions = cursor.u32(); dimensions > 0; dimensions--) weights *= cursor.u64();
    parameters += weights;
    const size = Math.floor((weights * (WEIGHT_BITS.get(cursor.u32()) ?? 1)) / 8);
    dataBytes = Math.max(dataBytes, cursor.u64() + size);
  }
  const alignment = Number(values.get('general.alignment')) || 32;
  return { values, tensors, parameters, end: Math.ceil(cursor.at / alignment) * alignment + dataBytes };
}

async function readStart(path: string, length: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

function refuse(path: string, why: string, hint = 'Download it again.'): never {
  return fail('model_invalid', `${path} ${why}.`, { hint });
}

async function readHeader(path: string, size: number): Promise<Header> {
  for (let length = FIRST_READ_BYTES; ; length *= 4) {
    const bytes = await readStart(path, Math.min(length, size)).catch((error: unknown) =>
      refuse(path, `cannot be read: ${toProblem(error).message}`, 'Check its permissions.'),
    );
    if (bytes.toString('latin1', 0, 4) !== 'GGUF')
      refuse(
        path,
        'is not a GGUF file',
        'Choose a model in the GGUF format. If this should be one, download it again.',
      );
    try {
      return parseHeader(bytes);
    } catch (error) {
      if (!(error instanceof PastEnd)) refuse(path, `is damaged: ${toProblem(error).message}`);
      if (error.needed > MAX_HEADER_BYTES) refuse(path, 'is damaged: its header has no end');
      if (error.needed > size || bytes.length < length)
        refuse(path, 'is cut short: it ends inside its header');
    }
  }
}

const known = new Map<string, { stamp: string; facts: GgufFacts }>();

/** Rejects with `model_missing` or `model_invalid`. A header is read once for as long as its file stays the same. */
export async function inspectGguf(path: string): Promise<GgufFacts> {
  const info = await stat(path).catch(() =>
    fail('model_missing', `There is no model file at ${path}.`, {
      hint: 'If it has moved, choose it again.',
    }),
  );
  if (!info.isFile()) refuse(path, 'is not a file', 'Choose the .gguf file itself.');
  const stamp = `${info.size} ${info.mtimeMs}`;
  const earlier = known.get(path);
  if (earlier?.stamp === stamp) return earlier.facts;

  const { values, tensors, parameters, end } = await readHeader(path, info.size);
  const architecture = values.get('general.architecture');
  const isAddition = architecture === 'clip' || values.get('general.type') === 'adapter';
  if (!architecture)
    refuse(path, 'does not say what model it holds', 'If the model comes in parts, choose the first.');
  if (isAddition || (tensors === 0 && !values.has('split.count')))
    refuse(path, 'is a GGUF file, but holds no whole language model', "Choose the model's main file.");
  if (end > info.size) {
    const [has, needs] = [info.size, end].map((bytes) => bytes.toLocaleString('en'));
    refuse(path, `is cut short: it has ${has} of ${needs} bytes`);
  }
  const facts: GgufFacts = {
    size_bytes: info.size,
    kind: values.get(`${architecture}.pooling_type`) ? 'embedding' : 'completion',
    thinks: /<think>|enable_thinking|reasoning_effort/.test(String(values.get('tokenizer.chat_template'))),
    parameters: Number(values.get('split.count')) > 1 ? undefined : parameters,
    ...shapeOf((key) => values.get(key)),
  };
  known.set(path, { stamp, facts });
  return facts;
}
