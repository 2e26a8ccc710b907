import { isRecord } from '../../../domain/record';

/** Strict mode takes a schema only if each of its objects is closed and requires all of its properties. */
export function isStrict(node: unknown): boolean {
  if (Array.isArray(node)) return node.every(isStrict);
  if (!isRecord(node)) return true;
  const required = Array.isArray(node.required) ? node.required : [];
  const names = Object.keys(isRecord(node.properties) ? node.properties : {});
  const isClosed = node.additionalProperties === false && names.every((name) => required.includes(name));
  return (node.type !== 'object' || isClosed) && Object.values(node).every(isStrict);
}
