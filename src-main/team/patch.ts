import { isDeepStrictEqual } from 'node:util';
import { Pair, Scalar, type YAMLMap, type YAMLSeq, isMap, isNode, isScalar, isSeq } from 'yaml';
import { isRecord } from '../protocol/record';
import { toNode } from './format';
import { foldWord } from './shape';
import { isEmpty, isMergeKey } from './value';

type Fields = Record<string, unknown>;

/** Changes a node that reads as `before` so that it reads as `after`, and leaves alone all that is the same. */
export function patchNode(node: unknown, before: unknown, after: unknown, key?: string): unknown {
  if (isDeepStrictEqual(before, after)) return node;
  if (isMap(node) && isRecord(before) && isRecord(after)) return patchMap(node, before, after);
  if (isSeq(node) && node.items.length > 0 && Array.isArray(before) && Array.isArray(after)) {
    return patchList(node, before, after, key);
  }
  const fresh = toNode(after, key);
  if (!isNode(node)) return fresh;
  return Object.assign(fresh, {
    comment: node.comment,
    commentBefore: node.commentBefore,
    spaceBefore: node.spaceBefore,
  });
}

function patchMap(map: YAMLMap, before: Fields, after: Fields): YAMLMap {
  const written = new Map(map.items.map((pair) => [isScalar(pair.key) ? pair.key.source : undefined, pair]));
  // The file may spell a key of the schema in another case.
  const respelled = new Map<string, Pair>();
  for (const [key, pair] of written)
    if (key && !Object.hasOwn(before, key)) respelled.set(foldWord(key), pair);
  const pairOf = (key: string): Pair | undefined => written.get(key) ?? respelled.get(foldWord(key));

  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  // A removed key could come back through `<<`, so the merged keys are then written out.
  const unmerge = removed.length > 0 && map.items.some((pair) => isMergeKey(pair.key));
  const dropped = new Set(removed.map(pairOf));
  map.items = map.items.filter((pair) => !dropped.has(pair) && !(unmerge && isMergeKey(pair.key)));

  for (const [key, value] of Object.entries(after)) {
    const pair = pairOf(key);
    if (pair) pair.value = patchNode(pair.value, before[key], value, key);
    else if (unmerge || !isDeepStrictEqual(before[key], value)) {
      map.items.push(new Pair(new Scalar(key), toNode(value, key)));
    }
  }
  return map;
}

/** What makes a list's entry the same one after an edit: an agent's id, an edge's ends, or else its value. */
function identityOf(item: unknown): string {
  return JSON.stringify(isRecord(item) ? (item.id ?? [item.from, item.to]) : item);
}

function patchList(list: YAMLSeq, before: unknown[], after: unknown[], key?: string): YAMLSeq {
  const nodes =
    list.items.length === before.length ? list.items : list.items.filter((item) => !isEmpty(item));
  // The parser gives the comment above the first entry to the list. It has to move and go with the entry.
  if (isNode(nodes[0]) && list.commentBefore && !list.flow && after.length > 0) {
    nodes[0].commentBefore = list.commentBefore;
    list.commentBefore = undefined;
  }
  const places = new Map<string, number[]>();
  for (const [index, item] of before.entries()) {
    const same = places.get(identityOf(item));
    if (same) same.push(index);
    else places.set(identityOf(item), [index]);
  }
  const matches = after.map((item) => places.get(identityOf(item))?.shift());
  const matched = new Set(matches);
  list.items = after.map((item, index) => {
    // An entry in the place of one that is gone is taken as that one, renamed.
    const from = matches[index] ?? (index < before.length && !matched.has(index) ? index : undefined);
    return from === undefined ? toNode(item, key) : patchNode(nodes[from], before[from], item, key);
  });
  return list;
}
