// One page to send to a colleague. It has no script, and its policy lets it load nothing.
import { describeProblem } from '../../domain/problem';
import type { RunState } from '../../domain/run/run-state';
import { dollars, speedOf, usageOfRun } from '../../domain/run/usage';
import { clipped, duration, figure } from '../../domain/words/figures';
import { USER } from '../../protocol/hiacp';
import type { Usage } from '../../protocol/team/model';
import { Lanes, row } from './html-rows';
import { Markup, markdown, markup } from './markup';
import pageStyle from './page.css?raw';
import rowStyle from './rows.css?raw';
import { type Source, entriesOf, fold } from './source';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const utc = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

function heading({ run }: Source, state: RunState, total: Usage): Markup {
  const { team, fork, imported } = state.start;
  const figures = [
    ['Time', run.ended_at !== null && duration(run.ended_at - run.started_at)],
    ['Messages', figure(state.messageIds.size)],
    ['Model calls', figure(total.calls)],
    [
      'Tokens',
      total.calls > 0 && (total.estimated ? '~' : '') + figure(total.input_tokens + total.output_tokens),
    ],
    ['Cost', total.cost !== undefined && dollars(total.cost)],
  ] as const;
  const origin = imported
    ? ` · imported from run ${imported.run_id}`
    : fork && ` · forked from run ${fork.run_id}`;
  return markup`
    <header>
      <h1>${team.name} <span class="badge ${run.status}">${run.status}</span></h1>
      <p class="faint">Run ${run.run_id} · ${utc(run.started_at)}${origin}</p>
      <dl>${figures.map(([name, value]) => value && markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
    </header>`;
}

function exchange({ start, finished }: RunState): Markup {
  return markup`
    <section><h2>Request</h2><p class="card plain">${start.prompt}</p></section>
    ${finished?.answer && markup`<section><h2>Answer</h2><div class="card prose">${markdown(finished.answer)}</div></section>`}
    ${finished?.error && markup`<section><h2>Why it ended</h2><p class="card plain fault">${describeProblem(finished.error)}</p></section>`}`;
}

function team(state: RunState, lanes: Lanes, { total, agents }: ReturnType<typeof usageOfRun>): Markup {
  const usages = new Map(agents);
  const asked = new Set([...state.tasks.values()].map(({ agentId }) => agentId));
  const columns: [string, (usage: Usage) => string][] = [
    ['Calls', ({ calls }) => figure(calls)],
    ['Tokens in', ({ input_tokens }) => figure(input_tokens)],
    ['Tokens out', ({ output_tokens }) => figure(output_tokens)],
    ['Tokens/s', speedOf],
    ['Cost', ({ cost }) => (cost === undefined ? '' : dollars(cost))],
  ];
  const shown = total.calls === 0 ? [] : columns.slice(0, total.cost === undefined ? -1 : undefined);
  const rows = [...state.agents.values()].map(({ id, description = '' }) => {
    const usage = usages.get(id);
    return markup`
      <tr>
        <th>${lanes.tag(id)}</th>
        <td class="faint">${clipped(description)}${!asked.has(id) && markup` <em>Never asked.</em>`}</td>
        ${shown.map(([, cell]) => markup`<td class="figure">${usage ? cell(usage) : '–'}</td>`)}
      </tr>`;
  });
  return markup`
    <section><h2>Team</h2><div class="card scroll"><table>
      <thead><tr><th>Agent</th><th>Role</th>${shown.map(([name]) => markup`<th class="figure">${name}</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table></div></section>`;
}

export function* html(source: Source): Iterable<string> {
  const { state, reusedUpTo } = fold(source);
  const usage = usageOfRun(state);
  const lanes = new Lanes(state, [USER, ...[...state.tasks.values()].map(({ agentId }) => agentId)]);
  yield markup`
    <!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1"><meta name="referrer" content="no-referrer">
    <title>${state.start.team.name}: ${clipped(state.start.prompt, 60)}</title>
    <style>${new Markup(pageStyle + rowStyle)}</style></head><body><main>
    ${heading(source, state, usage.total)}${exchange(state)}${team(state, lanes, usage)}
    <section class="timeline">
      <div class="filters">
        <h2>Timeline</h2>
        <label><input type="checkbox" id="steps" checked> Model and skill calls</label>
        <label><input type="checkbox" id="notable"> Only failures and interventions</label>
      </div>
      <div class="card rows" style="--lanes:${lanes.count}">${lanes.heading()}`.source;
  const frame = { state, lanes, reusedUpTo, end: source.run.ended_at ?? Date.now() };
  for (const entry of entriesOf(source, state)) yield `\n${row(entry, frame).source}`;
  const footer = `Exported by Muster ${source.version}. Select a row for all that it holds.`;
  yield `${markup`</div></section><footer class="faint">${footer}</footer></main></body></html>`.source}\n`;
}
