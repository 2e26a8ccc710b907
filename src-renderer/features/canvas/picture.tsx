// The team as an SVG picture, drawn as the canvas draws it, in the window's theme.
import { Users } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { routeLabel } from '@domain/routing/routes';
import { nameOf } from '@domain/team/agents';
import { EDGES } from '@domain/team/edge-kinds';
import { VIAS } from '@domain/team/vias';
import { clipped } from '@domain/words/figures';
import type { Team } from '@protocol/team/team';
import { AGENT_SIZE, type Box, around, boxOf, boxOfNote, placeAgents } from '../../entities/team/layout';
import { tonesOf } from '../../ui/looks/agent-tones';
import { palette } from '../../ui/looks/palette';
import { PATTERNS } from '../../ui/looks/patterns';
import { pathOf, pointAt } from './lines/route';
import { cardText, skillMarksOf } from './nodes/card';
import { routeEdges } from './scene';

const MARGIN = 32;
const PAD = 14;
const CARD_LINES = 2;
const FONT = 'system-ui, sans-serif';
const NOTE = { fill: 'light-dark(#fff8d6, #332c16)', line: 'light-dark(#ecd98f, #5c4d1e)' };

/** At most `count` lines that fit `width`. */
function wrap(text: string, font: string, width: number, count: number): string[] {
  const ruler = new OffscreenCanvas(1, 1).getContext('2d')!;
  ruler.font = `${font} ${FONT}`;
  const lines = [''];
  // XML forbids control characters and halves of a pair.
  const chars = [
    ...text
      .slice(0, 200 * count)
      .replace(/[\s\p{Cc}\p{Cs}\uFFFE\uFFFF]+/gu, ' ')
      .trim(),
  ];
  const fits = (line: string): boolean => ruler.measureText(line).width <= width;
  for (const [at, char] of chars.entries()) {
    const line = lines.pop() + char;
    const isLast = lines.length + 1 === count;
    if (fits(isLast ? `${line}…` : line)) lines.push(line);
    else if (isLast && fits(line + chars.slice(at + 1).join('')))
      return [...lines, line + chars.slice(at + 1).join('')];
    else if (isLast) return [...lines, `${line.slice(0, -char.length).trimEnd()}…`];
    else {
      const cut = line.lastIndexOf(' ') + 1 || line.length - char.length;
      lines.push(line.slice(0, cut), line.slice(cut));
    }
  }
  return lines;
}

/** In whole pixels, with a margin. */
function frameAround(boxes: Box[]): Box {
  const all = boxes.length > 0 ? around(boxes) : new DOMRect();
  const [x, y] = [Math.floor(all.x) - MARGIN, Math.floor(all.y) - MARGIN];
  const [right, bottom] = [Math.ceil(all.x + all.width) + MARGIN, Math.ceil(all.y + all.height) + MARGIN];
  return { x, y, width: right - x, height: bottom - y };
}

function pictureOf(team: Team): ReactElement {
  const colour = palette();
  const agents = placeAgents(team);
  const tones = tonesOf(agents);
  const lines = routeEdges(team.edges, new Map(agents.map((agent) => [agent.id, boxOf(agent)]))).filter(
    (line) => line !== undefined,
  );
  const write = (rows: string[], x: number, y: number, fill: string): ReactElement[] =>
    rows.map((row, at) => (
      <text key={at} x={x} y={y + at * 17} fill={colour(fill)}>
        {row}
      </text>
    ));

  const edges = lines.map(({ via, curve }, at) => {
    const kind = VIAS[via].edge;
    const stroke = colour(PATTERNS[via].tone);
    const dashes = (kind && EDGES[kind].dashes) ?? 'none';
    const [near, tip] = [pointAt(curve, 0.97), curve[3]];
    const angle = (Math.atan2(tip.y - near.y, tip.x - near.x) * 180) / Math.PI;
    return (
      <g key={at}>
        <path d={pathOf(curve)} fill="none" stroke={stroke} strokeWidth={1.5} strokeDasharray={dashes} />
        <path
          d="M1 0L-8 4.5V-4.5Z"
          fill={stroke}
          transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`}
        />
      </g>
    );
  });
  const labels = lines.map(({ from, to, via, curve }, at) => {
    const edge = team.edges.find((one) => one.from === from && one.to === to && one.kind === via);
    const label = clipped((edge && routeLabel(edge)) ?? PATTERNS[via].label, 32);
    const { x, y } = pointAt(curve, 0.5);
    const width = label.length * 6.4 + 16;
    const box = { x: x - width / 2, y: y - 10, width, height: 20 };
    return (
      <Fragment key={at}>
        <rect {...box} rx={10} fill={colour('panel')} stroke={colour('line-strong')} />
        <text x={x} y={y + 4} fill={colour(PATTERNS[via].tone)} textAnchor="middle" fontSize={11}>
          {label}
        </text>
      </Fragment>
    );
  });
  const nodes = agents.map((agent) => {
    const tone = colour(tones.get(agent.id) ?? 'slate');
    const isLead = agent.id === team.lead;
    const inner = AGENT_SIZE.width - 2 * PAD;
    const [name] = wrap(nameOf(agent), '600 13px', inner - (isLead ? 50 : 16), 1);
    const icons = [...(agent.team ? [Users] : []), ...skillMarksOf(agent).map(({ Icon }) => Icon)];
    const iconsFrom = PAD + inner - icons.length * 19 + 5;
    return (
      <g key={agent.id} transform={`translate(${agent.position.x} ${agent.position.y})`}>
        <rect
          {...AGENT_SIZE}
          rx={10}
          fill={colour('raised')}
          stroke={isLead ? tone : colour('line-strong')}
        />
        <circle cx={PAD + 5} cy={22} r={5} fill={tone} />
        <text x={PAD + 16} y={27} fill={colour('ink')} fontSize={13} fontWeight={600}>
          {name}
        </text>
        {isLead && (
          <text x={PAD + inner} y={26} fill={tone} textAnchor="end" fontSize={11}>
            Lead
          </text>
        )}
        {write(wrap(cardText(agent), '12px', inner, CARD_LINES), PAD, 50, 'ink-soft')}
        {icons.map((Icon, at) => (
          <g key={at} transform={`translate(${iconsFrom + at * 19} 84)`} color={colour('ink-faint')}>
            <Icon size={14} />
          </g>
        ))}
      </g>
    );
  });
  const notes = team.sticky_notes?.map((note, at) => {
    const box = boxOfNote(note);
    const room = Math.floor((box.height - 20) / 17);
    const rows = note.text.split('\n', room).flatMap((row) => wrap(row, '12px', box.width - 24, room));
    return (
      <g key={at}>
        <rect {...box} rx={4} fill={colour(NOTE.fill)} stroke={colour(NOTE.line)} />
        {write(rows.slice(0, room), box.x + 12, box.y + 23, 'ink')}
      </g>
    );
  });

  const { x, y, width, height } = frameAround([
    ...(team.sticky_notes ?? []).map(boxOfNote),
    ...agents.map(boxOf),
    ...lines.map(({ curve }) => ({ ...pointAt(curve, 0.5), width: 0, height: 0 })),
  ]);
  return (
    <svg {...{ width, height }} viewBox={[x, y, width, height].join(' ')} fontFamily={FONT} fontSize={12}>
      <rect {...{ x, y, width, height }} fill={colour('sunken')} />
      {notes}
      {edges}
      {nodes}
      {labels}
    </svg>
  );
}

export async function drawTeam(team: Team): Promise<string> {
  // React cannot draw while it renders or runs the caller's effect.
  await Promise.resolve();
  const picture = pictureOf(team);
  const holder = document.createElement('i');
  const root = createRoot(holder);
  flushSync(() => root.render(picture));
  const svg = new XMLSerializer().serializeToString(holder.firstChild!);
  root.unmount();
  return svg;
}
