// Form fields. Each reports a value as soon as it is valid, and `undefined` when it is empty.
import { ChevronDown } from 'lucide-react';
import {
  type AriaAttributes,
  type ComponentProps,
  type FormEvent,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useId,
  useRef,
} from 'react';
import type { ZodType } from 'zod';
import { isSendKey } from './keys';
import { useTyped } from './use-typed';

export interface FieldProps<Value> {
  label: string;
  note?: string;
  placeholder?: string;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

/** Gives the `value` and `onChange` that tie a field to one key of `values`. */
export function fieldsOf<Values extends object>(values: Values, change: (values: Partial<Values>) => void) {
  return <Key extends keyof Values>(key: Key) => ({
    value: values[key],
    onChange: (value: Values[Key] | undefined) => change({ [key]: value } as Partial<Values>),
  });
}

/** A form that is handled in the page. */
export function Form({
  onSubmit,
  ...rest
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit: () => unknown }): ReactElement {
  function submit(event: FormEvent): void {
    event.preventDefault();
    onSubmit();
  }
  return <form {...rest} onSubmit={submit} />;
}

type TextBoxProps = Omit<ComponentProps<'input'> & ComponentProps<'textarea'>, 'onChange' | 'onKeyDown'> & {
  multiline?: boolean;
  onText: (text: string) => void;
  /** Enter calls it, and Shift+Enter makes a new line. */
  onSend?: (box: HTMLInputElement | HTMLTextAreaElement) => void;
};

/** A text box that reports each keystroke as it is. */
export function TextBox({ multiline, onText, onSend, ...rest }: TextBoxProps): ReactElement {
  const Tag = multiline ? 'textarea' : 'input';
  const onChange = ({ target }: { target: { value: string } }): void => onText(target.value);
  function onKeyDown(event: KeyboardEvent<HTMLInputElement | HTMLTextAreaElement>): void {
    if (!onSend || !isSendKey(event)) return;
    event.preventDefault();
    onSend(event.currentTarget);
  }
  return <Tag className="input" {...rest} onChange={onChange} onKeyDown={onKeyDown} />;
}

/** A `TextBox` under its label. */
export function PlainField({
  label,
  note,
  className = '',
  ...input
}: TextBoxProps & { label: string; note?: string }): ReactElement {
  const id = useId();
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id}>{label}</label>
      <TextBox id={id} spellCheck={false} {...input} />
      {note && <p className="field-note">{note}</p>}
    </div>
  );
}

interface TextFieldProps extends FieldProps<string> {
  multiline?: boolean;
  /** Says what is wrong with a text, which is then not reported. */
  check?: (text: string) => string | undefined;
  /** A button inside the field's right end. */
  children?: ReactNode;
}

export function TextField(props: TextFieldProps): ReactElement {
  const { label, note, placeholder, value, onChange, multiline, check, children } = props;
  const id = useId();
  const [typed, setTyped] = useTyped(value);
  const atFocus = useRef(value);
  const fault = typed === undefined ? undefined : check?.(typed);

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className={children ? 'adorned' : 'row'}>
        <TextBox
          id={id}
          multiline={multiline}
          value={typed ?? value ?? ''}
          placeholder={placeholder}
          spellCheck={false}
          autoComplete="off"
          aria-invalid={fault !== undefined}
          aria-describedby={`${id}-note`}
          onFocus={() => (atFocus.current = value)}
          onBlur={() => {
            // What was valid on the way, as 10 is on the way to 100, was never meant.
            if (fault !== undefined && value !== atFocus.current) onChange(atFocus.current);
            setTyped(undefined);
          }}
          onText={(text) => {
            setTyped(text);
            if (!check?.(text)) onChange(text.trim() || undefined);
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

export const linesOf = (text = ''): string[] => text.split('\n').flatMap((line) => line.trim() || []);

/** A list, with an entry on each line. */
export function LinesField({ value, onChange, ...rest }: FieldProps<string[]>): ReactElement {
  const change = (text?: string): void => onChange(text === undefined ? undefined : linesOf(text));
  return <TextField {...rest} multiline value={value?.join('\n')} onChange={change} />;
}

type NumberFieldProps = FieldProps<number> & { schema: ZodType };

export function NumberField({ schema, value, onChange, ...rest }: NumberFieldProps): ReactElement {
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

interface SelectProps<Value> extends Omit<FieldProps<Value>, 'label' | 'note'>, AriaAttributes {
  id?: string;
  className?: string;
  options: readonly (readonly [Value, string])[];
}

/** `placeholder` names the choice of no value. Without it, there is no such choice. */
export function Select<Value extends string>(props: SelectProps<Value>): ReactElement {
  const { placeholder, value, onChange, options, className = '', ...rest } = props;
  return (
    <span className={`adorned ${className}`}>
      <select
        {...rest}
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
    </span>
  );
}

export function SelectField<Value extends string>(
  props: SelectProps<Value> & FieldProps<Value>,
): ReactElement {
  const { label, note, ...select } = props;
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Select id={id} {...select} />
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

/** For a key that is stored only while it is on. */
export function FlagField({
  value,
  onChange,
  ...words
}: FieldProps<boolean> & { note: string }): ReactElement {
  return <CheckField {...words} checked={value === true} onChange={(on) => onChange(on || undefined)} />;
}
