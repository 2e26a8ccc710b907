import { isDeepStrictEqual } from 'node:util';
import { Pair, Scalar, type YAMLMap, type YAMLSeq, isMap, isNode, isScalar, isSeq } from 'yaml';
import { isRecord } from '../../domain/record';
import { foldWord } from '../shape';
import { isEmpty, isMergeKey } from '../value';
import { toNode } from './format';
import { exactIdentityOf, identityOf, isSamePart } from './returned';

type Fields = Record<string, unknown>;

/** The same place in an earlier text of the file. What comes back from there brings its comments and its layout. */
export interface Earlier {
  node: unknown;
  value: unknown;
}

/** Changes a node that reads as `before` so that it reads as `after`, and leaves alone all that is the same. */
export function patchNode(
  node: unknown,
  before: unknown,
  after: unknown,
  key?: string,
  earlier?: Earlier,
): unknown {
  if (isDeepStrictEqual(before, after)) return node;
  if (isMap(node) && isRecord(before) && isRecord(after)) return patchMap(node, before, after, earlier);
  if (isSeq(node) && node.items.length > 0 && Array.isArray(before) && Array.isArray(after)) {
    return patchList(node, before, after, key, earlier);
  }
  // A list that was emptied has no entry to stand beside.
  if (isSeq(earlier?.node) && Array.isArray(after)) return patchNode(earlier.node, earlier.value, after, key);
  const fresh = toNode(after, key);
  if (!isNode(node)) return fresh;
  return Object.assign(fresh, {
    comment: node.comment,
    commentBefore: node.commentBefore,
    spaceBefore: node.spaceBefore,
  });
}

const keyOf = (pair: Pair): string | undefined => (isScalar(pair.key) ? pair.key.source : undefined);

function patchMap(map: YAMLMap, before: Fields, after: Fields, earlier?: Earlier): YAMLMap {
  const written = new Map(map.items.map((pair) => [keyOf(pair), pair]));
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

  const oldPairs = isMap(earlier?.node) ? earlier.node.items : [];
  const oldPlaces = new Map(oldPairs.map((pair, at) => [keyOf(pair), at]));
  for (const [key, value] of Object.entries(after)) {
    const [pair, oldPlace] = [pairOf(key), oldPlaces.get(key) ?? -1];
    const oldPair = oldPairs[oldPlace];
    const old = oldPair && { node: oldPair.value, value: Object(earlier?.value)[key] };
    if (pair) pair.value = patchNode(pair.value, before[key], value, key, old);
    else if (oldPair && !Object.hasOwn(before, key) && isSamePart(old?.value, value)) {
      oldPair.value = patchNode(oldPair.value, old?.value, value, key);
      const above = map.items.findLastIndex((one) => (oldPlaces.get(keyOf(one)) ?? Infinity) < oldPlace);
      map.items.splice(above + 1, 0, oldPair);
    } else if (unmerge || !isDeepStrictEqual(before[key], value)) {
      map.items.push(new Pair(new Scalar(key), toNode(value, key)));
    }
  }
  return map;
}

function entriesOf(list: YAMLSeq, count: number, staysFilled: boolean): unknown[] {
  const nodes = list.items.length === count ? list.items : list.items.filter((item) => !isEmpty(item));
  // The parser gives the comment above the first entry to the list. It has to move and go with the entry.
  if (isNode(nodes[0]) && list.commentBefore && !list.flow && staysFilled) {
    nodes[0].commentBefore = list.commentBefore;
    list.commentBefore = undefined;
  }
  return nodes;
}

function earlierEntries({ node, value }: Partial<Earlier> = {}): Map<string, Earlier> {
  if (!isSeq(node) || !Array.isArray(value)) return new Map();
  const nodes = entriesOf(node, value.length, true);
  return new Map(value.map((item, at) => [exactIdentityOf(item), { node: nodes[at], value: item }]));
}

function patchList(
  list: YAMLSeq,
  before: unknown[],
  after: unknown[],
  key?: string,
  earlier?: Earlier,
): YAMLSeq {
  const nodes = entriesOf(list, before.length, after.length > 0);
  const olds = earlierEntries(earlier);
  const matches: (number | undefined)[] = [];
  const matched = new Set<number | undefined>();
  // Entries that are plainly the same are paired first, so that a deleted one leaves its comment to no other.
  for (const identify of [exactIdentityOf, identityOf]) {
    const places = new Map<string, number[]>();
    for (const [index, item] of before.entries()) {
      if (matched.has(index)) continue;
      const same = places.get(identify(item));
      if (same) same.push(index);
      else places.set(identify(item), [index]);
    }
    for (const [index, item] of after.entries())
      matched.add((matches[index] ??= places.get(identify(item))?.shift()));
  }
  // The blank line above an entry that became the first was read as the list's own.
  const second = olds.get(exactIdentityOf(before[0]))?.node;
  if (
    matches[0] === undefined &&
    list.spaceBefore &&
    isNode(second) &&
    second.spaceBefore &&
    isNode(nodes[0])
  )
    [list.spaceBefore, nodes[0].spaceBefore] = [false, true];
  list.items = after.map((item, index) => {
    const old = olds.get(exactIdentityOf(item));
    olds.delete(exactIdentityOf(item));
    if (matches[index] === undefined && old && isSamePart(old.value, item))
      return patchNode(old.node, old.value, item, key);
    // An entry in the place of one that is gone is taken as that one, renamed.
    const from = matches[index] ?? (index < before.length && !matched.has(index) ? index : undefined);
    return from === undefined ? toNode(item, key) : patchNode(nodes[from], before[from], item, key, old);
  });
  return list;
}
