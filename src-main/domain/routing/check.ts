// What is wrong with a team's `output` schemas, and with the edges that read them.
import type { JsonSchema } from '../../protocol/team/model';
import { type Agent, type Edge, type Team, type TeamIssue, WHOLE_RESULT } from '../../protocol/team/team';
import { asText } from '../messages';
import { isRecord, recordOf } from '../record';
import { nameOf } from '../team/agents';
import { someOf } from '../words/figures';
import { fieldIn, fieldsIn, mayBe, schemaFault, valuesIn } from './output-schema';
import { edgesTaken, isSameValue, routedFields } from './routes';

/** More combinations of values than this are not gone through. */
const MOST_CASES = 2000;

function lacking(sender: Agent, path: string): string {
  const names = fieldsIn(sender.output).map(([name]) => name);
  return `${nameOf(sender)}'s output has no field "${path}". It has: ${someOf(names, 12) || 'none'}.`;
}

/** Why a field of this type never has the value. */
function mismatchOf(path: string, field: JsonSchema, wanted: unknown): string | undefined {
  const held = field.type === 'array' ? recordOf(field.items) : field;
  const types = [held.type].flat().filter((type) => type !== 'null');
  if (wanted === null || types.length !== 1) return undefined;
  if (types[0] === 'object') {
    const [inner] = field === held ? fieldsIn(held) : [];
    return `holds fields, and no value${inner ? `. Name one, as "${path}.${inner[0]}"` : ''}.`;
  }
  const isNumber = isSameValue(Number(wanted), wanted) && wanted !== 'null';
  return (types[0] === 'number' || types[0] === 'integer') && !isNumber
    ? `is a number, and never ${JSON.stringify(wanted)}. A condition is met by exact values, so for a range add a yes-or-no field.`
    : undefined;
}

/** `isGathered` says that the sender gets items, so that its results go on as a list. */
function faultOf({ kind, when, for_each }: Edge, sender: Agent, isGathered: boolean): string | undefined {
  const key = when === undefined ? for_each !== undefined && 'for_each' : 'when';
  if (!key) return undefined;
  if (kind !== 'next') return `Only a "next" edge can have "${key}", and this is a "${kind}" edge.`;
  const list = isGathered && for_each === WHOLE_RESULT ? undefined : for_each;
  if (!isRecord(when) && list === undefined) return undefined;
  const { output } = sender;
  const read = list ?? Object.keys(recordOf(when))[0];
  if (read === undefined) return `The edge's "when" names no field.`;
  if (!output) return `An edge reads the field "${read}" of ${nameOf(sender)}, which has no output.`;
  for (const [path, wanted] of Object.entries(recordOf(when))) {
    const field = fieldIn(output, path);
    if (!field) return lacking(sender, path);
    if (Array.isArray(wanted) && wanted.length === 0) return `The edge's "when" has no value for "${path}".`;
    const values = valuesIn(field.schema) ?? valuesIn(recordOf(field.schema.items));
    const isPossible = (one: unknown): boolean =>
      !values || (one === null && !field.required) || values.some((value) => isSameValue(value, one));
    const never = [wanted].flat().find((one) => !isPossible(one));
    if (never !== undefined)
      return `${nameOf(sender)}'s "${path}" is never ${JSON.stringify(never)}. It can be: ${someOf(values!.map(asText), 12)}.`;
    const mismatch = [wanted].flat().flatMap((one) => mismatchOf(path, field.schema, one) ?? [])[0];
    if (mismatch) return `${nameOf(sender)}'s "${path}" ${mismatch}`;
  }
  if (list === undefined) return undefined;
  const field = fieldIn(output, list);
  if (!field) return lacking(sender, list);
  return mayBe(field.schema, 'array') ? undefined : `${nameOf(sender)}'s "${list}" is no list.`;
}

/** The results that none of a sender's edges takes, in words. */
function untaken(output: JsonSchema, edges: Edge[]): string | undefined {
  if (edges.length === 0 || !edges.every(({ when }) => isRecord(when))) return undefined;
  let cases: Record<string, unknown>[] = [{}];
  for (const path of routedFields(edges)) {
    const field = fieldIn(output, path);
    const values = field && valuesIn(field.schema);
    if (!values || cases.length * values.length > MOST_CASES) return `with any other "${path}"`;
    const all = field.required ? values : [...values, null];
    cases = cases.flatMap((one) => all.map((value) => ({ ...one, [path]: value })));
  }
  const words = cases
    .filter((one) => edgesTaken(edges, one).length === 0)
    .map((one) => Object.entries(one).map(([path, value]) => `${path}: ${asText(value)}`))
    .map((parts) => `{ ${parts.join(', ')} }`);
  return words.length > 0 ? `with ${someOf(words)}` : undefined;
}

export function* checkRoutes({ agents, edges }: Team): Iterable<TeamIssue> {
  const routed = new Set(edges.flatMap(({ from, when, for_each }) => (when || for_each ? from : [])));
  for (const [index, agent] of agents.entries()) {
    const { id: agent_id, output } = agent;
    const fault = output && schemaFault(output);
    if (fault) {
      const path = ['agents', index, 'output'];
      yield { severity: 'blocking', message: `${nameOf(agent)}: ${fault}`, path, agent_id };
    }
    if (fault || !routed.has(agent_id)) continue;
    const isGathered = edges.some(({ to, for_each }) => to === agent_id && for_each);
    const issues = edges.flatMap((edge, at): TeamIssue[] => {
      const message = edge.from === agent_id && faultOf(edge, agent, isGathered);
      return message
        ? [{ severity: 'blocking', code: 'bad_route', message, path: ['edges', at], agent_id }]
        : [];
    });
    yield* issues;
    const onward = edges.filter(({ from, kind }) => from === agent_id && kind === 'next');
    const left = issues.length === 0 && output && untaken(output, onward);
    if (!left) continue;
    const message = `No edge takes ${nameOf(agent)}'s result ${left}. Add an edge with "when: otherwise".`;
    yield { severity: 'warning', code: 'not_routed', message, path: ['agents', index], agent_id };
  }
}
