// Form fields. Each reports a value as soon as it is valid, and `undefined` when it is empty.
import { ChevronDown } from 'lucide-react';
import { type ChangeEvent, type ReactElement, type ReactNode, useId } from 'react';
import type { ZodType } from 'zod';
import { useTyped } from './use-typed';

interface FieldProps<Value> {
  label: string;
  note?: string;
  placeholder?: string;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

interface TextFieldProps extends FieldProps<string> {
  multiline?: boolean;
  /** Says what is wrong with a text, which is then not reported. */
  check?: (text: string) => string | undefined;
  /** A button inside the field's right end. */
  children?: ReactNode;
}

export function TextField({
  label,
  note,
  placeholder,
  value,
  onChange,
  multiline,
  check,
  children,
}: TextFieldProps): ReactElement {
  const id = useId();
  const [typed, setTyped] = useTyped(value);
  const fault = typed === undefined ? undefined : check?.(typed);
  const Input = multiline ? 'textarea' : 'input';
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className={children ? 'adorned' : 'row'}>
        <Input
          id={id}
          className="input"
          value={typed ?? value ?? ''}
          placeholder={placeholder}
          spellCheck={false}
          autoComplete="off"
          aria-invalid={fault !== undefined}
          aria-describedby={`${id}-note`}
          onBlur={() => setTyped(undefined)}
          onChange={({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => {
            setTyped(target.value);
            if (!check?.(target.value)) onChange(target.value.trim() || undefined);
          }}
        />
        {children}
      </div>
      {(fault ?? note) && (
        <p id={`${id}-note`} className="field-note" role={fault ? 'alert' : undefined}>
          {fault ?? note}
        </p>
      )}
    </div>
  );
}

export function NumberField({
  schema,
  value,
  onChange,
  ...rest
}: FieldProps<number> & { schema: ZodType }): ReactElement {
  function check(text: string): string | undefined {
    if (text.trim() === '') return undefined;
    const [issue] = schema.safeParse(Number(text)).error?.issues ?? [];
    if (issue?.code === 'too_big') return `At most ${issue.maximum}.`;
    if (issue?.code === 'too_small') return `${issue.inclusive ? 'At least' : 'More than'} ${issue.minimum}.`;
    return issue && 'Type a whole number.';
  }
  return (
    <TextField
      {...rest}
      check={check}
      value={value?.toString()}
      onChange={(text) => onChange(text === undefined ? undefined : Number(text))}
    />
  );
}

interface SelectFieldProps<Value> extends FieldProps<Value> {
  options: readonly (readonly [Value, string])[];
}

/** `placeholder` names the choice of no value. Without it, there is no such choice. */
export function SelectField<Value extends string>({
  label,
  note,
  placeholder,
  value,
  onChange,
  options,
}: SelectFieldProps<Value>): ReactElement {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="adorned">
        <select
          id={id}
          className="input"
          value={value ?? ''}
          onChange={({ target }) => onChange(options.find(([one]) => one === target.value)?.[0])}
        >
          {placeholder && <option value="">{placeholder}</option>}
          {options.map(([one, text]) => (
            <option key={one} value={one}>
              {text}
            </option>
          ))}
        </select>
        <ChevronDown />
      </div>
      {note && <p className="field-note">{note}</p>}
    </div>
  );
}

interface CheckFieldProps {
  label: string;
  note: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function CheckField({ label, note, checked, onChange }: CheckFieldProps): ReactElement {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {label}
      <span className="field-note">{note}</span>
    </label>
  );
}
