// For an agent that works only on tables. A small model would make up the file's name.
import { fileNameOf, splitMessage } from '../../../../domain/files/attached';
import { nameKey } from '../../../../domain/names';
import { parseLoosely } from '../../../../models/repair';
import { closed } from '../../../../models/schemas';
import { DRAW_CHART } from '../../../../protocol/team/skill';
import { plainResultText, succeeded } from '../../../tools/results';
import { pathsIn } from '../../../tools/file-names';
import { ASKS_FOR_CHART, TABLE } from '../../constrained/tables';
import type { Answer } from '../../strategy';
import { withNamedValues } from './named-values';
import { keepsToResult, loneFigureIn } from './figure-check';
import { replacesAnswer, verdictOn } from './follow-up';
import { asksTheSame, asksWhatItHolds, chartKindIn } from '../request';
import type { RoutineSteps } from '../steps';
import { type Queried, type TablePlace, lackInWords, lookAt, queryFor } from './query';
import { termsOf } from './terms';
import { SUPERLATIVE, withRowsLeftOut } from './left-out';

export const LIST_FILES = 'list_files';
const MOST_OFFERED = 30;
const FOR_CHART =
  'It is for a chart: select a column of labels, and then the SUM of a column of numbers, with GROUP BY.';

/** The one that the request names, or else the model's choice. */
async function oneOf(steps: RoutineSteps, what: string, names: string[]): Promise<string | undefined> {
  const named = names.filter((name) =>
    nameKey(steps.request).includes(nameKey(name.replace(/^.*\/|\.\w+$/g, ''))),
  );
  const options = (named.length > 0 ? named : names).slice(0, MOST_OFFERED);
  if (options.length <= 1) return options[0];
  const format = closed({ name: { enum: options } });
  const order = `Question: ${steps.request}\nWhich ${what} holds the answer: ${options.join(', ')}? Reply as {"name": ...}.`;
  const { name } = Object(parseLoosely((await steps.ask(steps.lastTurn(), order, { format })).text));
  return options.find((one) => one === name) ?? options[0];
}

/** Those that the latest message with any has attached or named. Failing that, the folder's. */
async function tablePath(steps: RoutineSteps): Promise<string | undefined> {
  const { assignment, connection, toolbox } = steps.task;
  const listed = toolbox.hasBuiltIn(LIST_FILES)
    ? plainResultText(
        (await steps.call(LIST_FILES, { pattern: '*.{csv,tsv,xls,xlsx,xlsm,ods}' })).outcome,
      ).split('\n')
    : [];
  const tablesAmong = (paths: string[]): string[] => paths.filter((path) => TABLE.test(path));
  const messages = [assignment.task, ...connection.brief.history.map(({ prompt }) => prompt).toReversed()];
  const attached = messages.map((text) => tablesAmong(splitMessage(text).files.map(({ path }) => path)));
  const [named] = tablesAmong(pathsIn(steps.request));
  const known = [...attached.flat(), ...tablesAmong(listed)];
  const whole = known.find((path) => nameKey(steps.request).includes(nameKey(fileNameOf({ path }))));
  if (named) return whole ?? named;
  return oneOf(steps, 'file', attached.find((paths) => paths.length > 0) ?? known);
}

async function materialFor(steps: RoutineSteps): Promise<Queried | { material: string; isFinal?: boolean }> {
  const { request, task } = steps;
  const path = await tablePath(steps);
  if (!path)
    return {
      material: 'There is no table here. The user can attach a CSV or Excel file, or choose its folder.',
    };
  let table: TablePlace = { path };
  let look = await lookAt(steps, table);
  const sheets = [/^\[From .*, sheet (".*"), which/m, /^\[Other sheets, .*?: (".*")\.\]$/m].flatMap(
    (form) => form.exec(look.text)?.[1] ?? [],
  );
  const [first, ...others] = JSON.parse(`[${sheets.join()}]`) as string[];
  const sheet = first === undefined ? undefined : await oneOf(steps, 'sheet', [first, ...others]);
  if (sheet !== first) look = await lookAt(steps, (table = { path, sheet }));
  const draws = task.toolbox.hasBuiltIn(DRAW_CHART) && ASKS_FOR_CHART.test(request);
  if (!look.ok || (asksWhatItHolds(request) && !draws)) return { material: look.text };
  const found = await queryFor(
    steps,
    table,
    termsOf(request, await withNamedValues(steps, table, look.text), steps.earlier()),
    draws ? FOR_CHART : '',
  );
  if (!found)
    return {
      material: `No query on ${fileNameOf(table)} gave an answer. It may have no such rows, or the question may need other words.`,
      isFinal: true,
    };
  if (!draws || found.lacksName) return found;
  const { outcome } = await steps.call(DRAW_CHART, { ...table, sql: found.sql, kind: chartKindIn(request) });
  const drawn = succeeded(outcome)
    ? 'The user sees a chart of this.'
    : `No chart could be drawn. ${plainResultText(outcome)}`;
  return { ...found, material: `${found.material}\n${drawn}` };
}

export async function answerFromTable(steps: RoutineSteps): Promise<Answer> {
  const found = await materialFor(steps);
  const queried = 'sql' in found ? found : undefined;
  const [material, result] = [found.material, queried?.result];
  // It would explain the lack in some other way.
  if ('isFinal' in found) return { text: material, byMuster: true };
  if (queried?.lacksName) return { text: lackInWords(queried), byMuster: true };
  const hasChart = steps.calls.some(({ name, outcome }) => name === DRAW_CHART && succeeded(outcome));
  // Unasked, it would rank the figures, and wrongly. The chart has them.
  const wanted =
    hasChart && !steps.request.includes('?')
      ? 'Say in one short sentence what the chart is of. Give no figure, and compare nothing.'
      : 'Answer in one or two sentences, with what the text above says about it.';
  // It cannot make out "And in May?", with the turn before or without.
  const isAgain = result !== undefined && asksTheSame(steps.request) && !SUPERLATIVE.test(steps.request);
  const verdict = verdictOn(steps.request, steps.earlier()[0], loneFigureIn(result ?? ''));
  const order = isAgain
    ? `Say in one short sentence what the result is (${steps.request}). Begin with "For".`
    : `Question: ${steps.request}\n${wanted} ${verdict}`.trim();
  const earlier = isAgain || (result && replacesAnswer(steps.request)) ? [] : steps.lastTurn();
  // Without the turn before, it has nothing else to take a figure from.
  for (const shown of earlier.length > 0 ? [[...earlier, material], [material]] : [[material]]) {
    const { text, reply } = await steps.ask(shown, order);
    const said = steps.forTheUser(text, [material]);
    if (!result || keepsToResult(said, result, [steps.request, verdict, ...shown]))
      return { text: withRowsLeftOut(said, steps.request, queried), cutShort: reply.cut_short };
  }
  return { text: `The query gave:\n\n${result}`, byMuster: true };
}
