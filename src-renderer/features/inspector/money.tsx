import { type ReactElement, useState } from 'react';
import { DEFAULT_CURRENCY, Money } from '@protocol/events/money';
import { patched } from '../../entities/team/edits';
import { type FieldProps, TextField } from '../../ui/controls/fields';

/** One comma before one or two digits is a decimal point. */
const amountIn = (text: string): number => Number(text.trim().replace(/^(\d*),(\d{1,2})$/, '$1.$2'));

const checkAmount = (text: string): string | undefined =>
  Money.shape.amount.safeParse(amountIn(text)).success ? undefined : 'Type an amount, such as 0.25.';

const checkCurrency = (text: string): string | undefined =>
  Money.shape.currency.safeParse(text.trim() || undefined).success ? undefined : 'A code, such as EUR.';

export function MoneyField({ label, placeholder, note, value, onChange }: FieldProps<Money>): ReactElement {
  // A currency is kept while there is no amount to store it with.
  const [spare, setSpare] = useState(value?.currency);
  const currency = value ? value.currency : spare;
  function changeCurrency(text: string | undefined): void {
    setSpare(text?.toUpperCase());
    if (value) onChange(patched(value, { currency: text?.toUpperCase() }));
  }
  return (
    <div className="field">
      <div className="field-pair">
        <TextField
          label={label}
          placeholder={placeholder}
          check={checkAmount}
          value={value?.amount.toString()}
          onChange={(text) =>
            onChange(text ? patched<Money>({ amount: amountIn(text) }, { currency }) : undefined)
          }
        />
        <TextField
          label="Currency"
          placeholder={DEFAULT_CURRENCY}
          check={checkCurrency}
          value={currency}
          onChange={changeCurrency}
        />
      </div>
      <p className="field-note">{note}</p>
    </div>
  );
}
