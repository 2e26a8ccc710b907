// What `when` and `for_each` mean, for the engine, the team's check and the canvas.
import { type Edge, OTHERWISE, WHOLE_RESULT, type When } from '../../protocol/team/team';
import { asText } from '../messages';
import { isRecord } from '../record';

/** A field by its name, or one inside another: `customer.tier`. */
export function fieldAt(value: unknown, path: string): unknown {
  if (path === WHOLE_RESULT) return value;
  if (!isRecord(value)) return undefined;
  if (Object.hasOwn(value, path)) return value[path];
  const dot = path.indexOf('.');
  return dot > 0 ? fieldAt(fieldAt(value, path.slice(0, dot)), path.slice(dot + 1)) : undefined;
}

/** In YAML, `2` and `"2"` are easily mixed up, and no schema has both. */
export const isSameValue = (a: unknown, b: unknown): boolean => asText(a) === asText(b);

/** A field that is missing counts as null. One that is a list needs one such item. */
function meets(value: unknown, when: Exclude<When, string>): boolean {
  return Object.entries(when).every(([path, wanted]) =>
    [fieldAt(value, path) ?? null].flat().some((has) => [wanted].flat().some((one) => isSameValue(has, one))),
  );
}

/** Those of one sender's `next` edges that this result takes. */
export function edgesTaken(edges: Edge[], value: unknown): Edge[] {
  const matched = edges.filter(({ when }) => isRecord(when) && meets(value, when));
  return edges.filter(
    (edge) =>
      edge.when === undefined || (edge.when === OTHERWISE ? matched.length === 0 : matched.includes(edge)),
  );
}

/** The fields that these edges' conditions look at. */
export function routedFields(edges: Edge[]): string[] {
  return [...new Set(edges.flatMap(({ when }) => (isRecord(when) ? Object.keys(when) : [])))];
}

function describeWhen(when: When): string {
  if (when === OTHERWISE) return when;
  return Object.entries(when)
    .map(([path, wanted]) => `${path}: ${[wanted].flat().map(asText).join(' or ')}`)
    .join(', ');
}

/** Undefined for an edge that is always taken, with the whole result. */
export function routeLabel({ kind, when, for_each }: Edge): string | undefined {
  if (kind !== 'next') return undefined;
  const each = for_each && (for_each === WHOLE_RESULT ? 'for each item' : `for each of ${for_each}`);
  return [when && describeWhen(when), each].filter(Boolean).join(', ') || undefined;
}
