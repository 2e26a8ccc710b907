import { Braces, Plus, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { parseJson } from '@domain/attempt';
import { schemaFault } from '@domain/routing/output-schema';
import { recordOf } from '@domain/record';
import type { Agent } from '@protocol/team/team';
import { editAgent } from '../../../entities/team/actions';
import { freeName, patched } from '../../../entities/team/edits';
import { editTeam } from '../../../entities/team/store';
import { Button, IconButton } from '../../../ui/controls/button';
import { CheckField, LinesField, SelectField, TextField } from '../../../ui/controls/fields';
import { Section } from '../section';
import {
  type Field,
  KINDS,
  type Kind,
  fieldsOfSchema,
  kindOf,
  schemaOfFields,
  withFieldRenamed,
} from './output-fields';

const KIND_OPTIONS = Object.entries(KINDS).map(([kind, [label]]) => [kind as Kind, label] as const);

interface FieldProps {
  agent: Agent;
  field: Field;
  others: Field[];
  /** Undefined removes it. */
  onChange: (field: Field | undefined) => void;
}

function FieldEditor({ agent, field, others, onChange }: FieldProps): ReactElement {
  const { name, schema } = field;
  const kind = kindOf(schema);
  const change = (values: object): void => onChange({ ...field, schema: patched(schema, values) });
  function checkName(text: string): string | undefined {
    if (!/\D/.test(text.trim())) return 'A field needs a name with a letter in it.';
    return others.some((other) => other.name === text.trim()) ? 'Another field has that name.' : undefined;
  }
  return (
    <fieldset className="output-field stack box" aria-label={`Field ${name}`}>
      <TextField
        label="Field"
        value={name}
        check={checkName}
        onChange={(to = name) => editTeam((team) => withFieldRenamed(team, agent.id, name, to))}
      >
        <IconButton label={`Remove ${name}`} Icon={X} onClick={() => onChange(undefined)} />
      </TextField>
      <SelectField
        label="Type"
        options={KIND_OPTIONS}
        placeholder={kind ? undefined : 'As in the schema'}
        value={kind}
        onChange={(to) =>
          to &&
          onChange({
            ...field,
            schema: patched<Field['schema']>(KINDS[to][1], { description: schema.description }),
          })
        }
      />
      {kind === 'choice' && (
        <LinesField
          label="Values"
          note="One on each line."
          value={schema.enum as string[]}
          onChange={(values) => values && change({ enum: [...new Set(values)] })}
        />
      )}
      <TextField
        label="Meaning"
        multiline
        placeholder="What the model should put here"
        value={typeof schema.description === 'string' ? schema.description : undefined}
        onChange={(description) => change({ description })}
      />
      <CheckField
        label="May be left out"
        note=""
        checked={!field.required}
        onChange={(isOptional) => onChange({ ...field, required: !isOptional })}
      />
    </fieldset>
  );
}

function SchemaEditor({ agent: { id, output } }: { agent: Agent }): ReactElement {
  function check(text: string): string | undefined {
    if (!text.trim()) return undefined;
    const value = parseJson(text);
    return value === undefined ? 'This is no JSON yet.' : schemaFault(recordOf(value));
  }
  return (
    <div className="output-schema">
      <TextField
        label="JSON Schema"
        multiline
        check={check}
        value={output && JSON.stringify(output, null, 2)}
        onChange={(text) =>
          editAgent(id, { output: text === undefined ? undefined : recordOf(parseJson(text)) })
        }
      />
    </div>
  );
}

export function AgentOutput({ agent }: { agent: Agent }): ReactElement {
  const { id, output } = agent;
  const [asSchema, setAsSchema] = useState(false);
  const fields = fieldsOfSchema(output);
  const set = (next: Field[]): void => editAgent(id, { output: schemaOfFields(next, output) });
  function add(now: Field[]): void {
    const name = freeName('field', (one) => now.some((field) => field.name === one), '_');
    set([...now, { name, schema: KINDS.text[1], required: true }]);
  }
  return (
    <Section title="Output" folded>
      {!output && (
        <p className="field-note">
          With fields, it answers with data that edges can route and a batch puts in columns.
        </p>
      )}
      {fields && !asSchema ? (
        fields.map((field, at) => (
          <FieldEditor
            key={at}
            agent={agent}
            field={field}
            others={fields.toSpliced(at, 1)}
            onChange={(next) => set(next ? fields.with(at, next) : fields.toSpliced(at, 1))}
          />
        ))
      ) : (
        <SchemaEditor agent={agent} />
      )}
      {fields && (
        <div className="row">
          {!asSchema && (
            <Button className="grow" Icon={Plus} onClick={() => add(fields)}>
              Add a field
            </Button>
          )}
          <Button look="quiet" Icon={Braces} onClick={() => setAsSchema(!asSchema)}>
            {asSchema ? 'Show as fields' : 'Schema'}
          </Button>
        </div>
      )}
    </Section>
  );
}
