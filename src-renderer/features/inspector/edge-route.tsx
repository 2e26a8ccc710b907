// The `when` and `for_each` of a `next` edge.
import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { asText } from '@domain/messages';
import { isRecord, recordOf } from '@domain/record';
import { checkRoutes } from '@domain/routing/check';
import { fieldIn, fieldsIn, valuesIn } from '@domain/routing/output-schema';
import { edgesTaken, isSameValue } from '@domain/routing/routes';
import { nameOf } from '@domain/team/agents';
import type { JsonSchema } from '@protocol/team/model';
import { type Edge, OTHERWISE, type Team, WHOLE_RESULT, type When } from '@protocol/team/team';
import { agentOf, changeEdge } from '../../entities/team/edits';
import { editTeam } from '../../entities/team/store';
import { select } from '../../entities/window/selection';
import { Button, IconButton } from '../../ui/controls/button';
import { CheckField, LinesField, Select, SelectField } from '../../ui/controls/fields';
import { Callout } from '../../ui/states';
import { inWords } from '../../ui/text/data';

type Wanted = Exclude<When, string>[string];
type Condition = [path: string, wanted: Wanted];

const WAYS = [
  ['always', 'Always'],
  ['fields', 'Its fields match'],
  [OTHERWISE, 'No other condition is met'],
] as const;

function choicesFor(output: JsonSchema, path: string): Exclude<Wanted, unknown[]>[] | undefined {
  const schema = fieldIn(output, path)?.schema ?? {};
  return (valuesIn(schema) ?? valuesIn(recordOf(schema.items))) as ReturnType<typeof choicesFor>;
}

const named = (names: string[]): [string, string][] => [...new Set(names)].map((name) => [name, name]);

function Values(props: {
  output: JsonSchema;
  condition: Condition;
  onChange: (wanted: Wanted) => void;
}): ReactElement {
  const { output, condition, onChange } = props;
  const [path, wanted] = [condition[0], [condition[1]].flat()];
  const choices = choicesFor(output, path);
  const choose = (chosen: Extract<Wanted, unknown[]>): void =>
    onChange(chosen.length === 1 ? chosen[0]! : chosen);
  if (!choices)
    return (
      <LinesField
        label="Is"
        note="For one of several, put each on a line."
        value={wanted.map(asText)}
        onChange={(lines = ['']) => choose(lines)}
      />
    );
  const isOn = (choice: unknown): boolean => wanted.some((one) => isSameValue(one, choice));
  const toggle = (choice: unknown, on: boolean): void =>
    choose(choices.filter((one) => (one === choice ? on : isOn(one))));
  return (
    <>
      {choices.map((choice) => (
        <CheckField
          key={asText(choice)}
          label={inWords(choice) || 'None'}
          note=""
          checked={isOn(choice)}
          onChange={(on) => toggle(choice, on)}
        />
      ))}
    </>
  );
}

export function EdgeRoute({ team, edge, index }: { team: Team; edge: Edge; index: number }): ReactElement {
  const { when, for_each } = edge;
  const sender = agentOf(team, edge.from);
  const { output = {} } = sender;
  const change = (values: Partial<Edge>): void => editTeam((now) => changeEdge(now, index, values));
  const fields = fieldsIn(output);
  const conditions = Object.entries(recordOf(when)) as Condition[];
  const setConditions = (all: Condition[]): void =>
    change({ when: all.length > 0 ? Object.fromEntries(all) : undefined });
  const free = fields.map(([name]) => name).filter((name) => !conditions.some(([path]) => path === name));
  const siblings = team.edges.filter((one) => one !== edge && one.from === edge.from && isRecord(one.when));
  /** It begins with a value that no other edge takes yet. */
  function conditionOn(path: string): Condition {
    const choices = choicesFor(output, path) ?? [''];
    return [
      path,
      choices.find((one) => edgesTaken(siblings, { [path]: one }).length === 0) ?? choices[0] ?? '',
    ];
  }
  const firstFree = free.find((name) => choicesFor(output, name)) ?? free[0];
  const isList = output.type === 'array' || team.edges.some((one) => one.to === edge.from && one.for_each);
  const lists = named([
    ...fields.flatMap(([name, { type }]) => ([type].flat().includes('array') ? name : [])),
    ...(for_each && for_each !== WHOLE_RESULT ? [for_each] : []),
  ]);
  if (isList || for_each === WHOLE_RESULT) lists.push([WHOLE_RESULT, 'The whole result']);

  if (fields.length === 0 && lists.length === 0 && !when)
    return (
      <>
        <p className="field-note">
          To take this edge only for some results, or once for each item, give {nameOf(sender)} output fields.
        </p>
        <Button onClick={() => select({ type: 'agent', id: sender.id })}>Show {nameOf(sender)}</Button>
      </>
    );
  return (
    <>
      {[...checkRoutes(team)]
        .filter(({ path }) => path[0] === 'edges' && path[1] === index)
        .map(({ message }) => (
          <Callout key={message} message={message} />
        ))}
      <SelectField
        label="When"
        options={WAYS.filter(([way]) => way !== 'fields' || fields.length + conditions.length > 0)}
        value={isRecord(when) ? 'fields' : (when ?? 'always')}
        onChange={(way) =>
          way === 'fields'
            ? setConditions(firstFree ? [conditionOn(firstFree)] : [])
            : change({ when: way === OTHERWISE ? way : undefined })
        }
      />
      {conditions.map(([path, wanted], at) => (
        <fieldset key={path} className="output-field stack box" aria-label={`Condition on ${path}`}>
          <div className="row">
            <Select
              className="grow"
              aria-label="Field"
              options={named([path, ...free])}
              value={path}
              onChange={(to = path) => setConditions(conditions.with(at, conditionOn(to)))}
            />
            <IconButton
              label="Remove the condition"
              Icon={X}
              onClick={() => setConditions(conditions.toSpliced(at, 1))}
            />
          </div>
          <Values
            output={output}
            condition={[path, wanted]}
            onChange={(value) => setConditions(conditions.with(at, [path, value]))}
          />
        </fieldset>
      ))}
      {conditions.length > 0 && firstFree && (
        <Button Icon={Plus} onClick={() => setConditions([...conditions, conditionOn(firstFree)])}>
          Add a condition
        </Button>
      )}
      {lists.length > 0 && (
        <SelectField
          label="For each item of"
          placeholder="Nothing: send it whole"
          note={`${nameOf(agentOf(team, edge.to))} gets each item, and its results go on as a list.`}
          options={lists}
          value={for_each}
          onChange={(list) => change({ for_each: list })}
        />
      )}
    </>
  );
}
