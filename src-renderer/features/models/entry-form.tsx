import { type ReactElement, useId, useState } from 'react';
import { Button } from '../../ui/button';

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
  const id = useId();
  const [text, setText] = useState('');
  return (
    <form
      className="row model-form"
      onSubmit={(event) => {
        event.preventDefault();
        void Promise.resolve(onSubmit(text.trim())).then((taken) => taken && setText(''));
      }}
    >
      <div className="field grow">
        <label htmlFor={id}>{label}</label>
        <input
          id={id}
          className="input"
          type={secret ? 'password' : 'text'}
          autoComplete="off"
          spellCheck={false}
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </div>
      <Button type="submit" disabled={!text.trim()}>
        {action}
      </Button>
    </form>
  );
}
