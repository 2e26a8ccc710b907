import { type ReactElement, useState } from 'react';
import { Button } from '../../ui/controls/button';
import { Form, PlainField } from '../../ui/controls/fields';

interface EntryFormProps {
  label: string;
  placeholder: string;
  action: string;
  secret?: boolean;
  /** Says whether the text was taken, which clears the field. */
  onSubmit: (text: string) => boolean | Promise<boolean>;
}

/** A field whose text does nothing until it is sent. */
export function EntryForm({ label, placeholder, action, secret, onSubmit }: EntryFormProps): ReactElement {
  const [text, setText] = useState('');
  const submit = async (): Promise<unknown> => (await onSubmit(text.trim())) && setText('');
  return (
    <Form className="row model-form" onSubmit={submit}>
      <PlainField
        className="grow"
        label={label}
        type={secret ? 'password' : 'text'}
        autoComplete="off"
        placeholder={placeholder}
        value={text}
        onText={setText}
      />
      <Button type="submit" disabled={!text.trim()}>
        {action}
      </Button>
    </Form>
  );
}
