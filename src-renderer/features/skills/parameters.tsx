// A skill's JSON schema as form fields. The engine checks the arguments, so that a try fails as a model's call would.
import type { ReactElement } from 'react';
import { z } from 'zod';
import { parseJson } from '@domain/attempt';
import { asText } from '@domain/messages';
import type { JsonSchema } from '@protocol/team/model';
import { PlainField, SelectField } from '../../ui/controls/fields';

const Property = z
  .object({
    type: z.union([z.string(), z.array(z.string())]).optional(),
    description: z.string().optional(),
    enum: z.array(z.unknown()).optional(),
    default: z.unknown().optional(),
  })
  .catch({});
const Parameters = z.object({
  properties: z.record(z.string(), Property).catch({}),
  required: z.array(z.string()).catch([]),
});

type Parameter = z.infer<typeof Property> & { name: string; required: boolean };

export function parametersOf(schema: JsonSchema): Parameter[] {
  const { properties, required } = Parameters.parse(schema);
  return Object.entries(properties).map(([name, one]) => ({
    ...one,
    name,
    required: required.includes(name),
  }));
}

const isText = ({ type }: Parameter): boolean => [type].flat().includes('string');

/** An empty field gives no argument. */
export function argumentsOf(parameters: Parameter[], typed: Map<string, string>): Record<string, unknown> {
  return Object.fromEntries(
    parameters.flatMap((parameter) => {
      const text = typed.get(parameter.name);
      return text ? [[parameter.name, isText(parameter) ? text : parseJson(text, text)]] : [];
    }),
  );
}

interface ParameterProps {
  parameter: Parameter;
  value: string;
  onChange: (text: string) => void;
}

export function ParameterField({ parameter, value, onChange }: ParameterProps): ReactElement {
  const { name, type, required, description } = parameter;
  const label = required ? name : `${name} (optional)`;
  const choices = parameter.enum ?? (type === 'boolean' ? [true, false] : undefined);
  if (choices) {
    return (
      <SelectField
        label={label}
        note={description}
        placeholder="Not given"
        options={choices.map((choice) => [asText(choice), asText(choice)] as const)}
        value={value}
        onChange={(chosen = '') => onChange(chosen)}
      />
    );
  }
  const kind = type === 'number' || type === 'integer' ? 'A number' : isText(parameter) ? '' : 'JSON';
  return (
    <PlainField
      multiline
      label={label}
      note={description}
      placeholder={parameter.default == null ? kind : asText(parameter.default)}
      value={value}
      onText={onChange}
      onSend={({ form }) => form?.requestSubmit()}
    />
  );
}
