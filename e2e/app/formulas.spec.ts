import { expect, test } from '../kit/app-driver';
import { answer, send, shot } from '../kit/app/steps';

const WORKED = String.raw`Let \( x \) be the fish, at $5 or $6 each.

1. **In all**:
   \[
   \text{Total} = 38 + \frac{88}{2} = 82 \times \$1 + 100 - 100 + 2^{3} - 8 + 1000 - 1000
   \]

See \( \href{https://example.com}{this} \).`;

test('formulas are drawn, and prices and a lone number stay text', async ({ driver }) => {
  const model = await driver.model(({ prompt }) => (prompt.includes('Briefly') ? '47.' : WORKED));
  const { page, errors } = await driver.launchWith({ agents: [{ id: 'a' }] }, model.url);
  await send(page, 'How many?');
  await expect(answer(page).locator('li math mfrac')).toHaveText('882');
  await expect(answer(page)).toContainText('at $5 or $6 each');
  await expect(answer(page).locator('[href]')).toHaveCount(0);
  await send(page, 'Briefly?');
  await expect(answer(page).locator('p')).toHaveText('47.');
  await shot(page, 'formulas');
  expect(errors).toEqual([]);
});
