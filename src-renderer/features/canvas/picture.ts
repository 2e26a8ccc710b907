// The team as an SVG picture, drawn as the canvas draws it, in the window's theme.
import { type LucideIcon, Users } from 'lucide-react';
import { createElement } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { routeLabel } from '@domain/routing/routes';
import { VIAS } from '@domain/team/vias';
import { clipped } from '@domain/words/figures';
import { nameOf } from '@domain/team/agents';
import { EDGES } from '@domain/team/edge-kinds';
import type { Team } from '@protocol/team/team';
import { AGENT_SIZE, type Point, boxOf, boxOfNote, placeAgents } from '../../entities/team/layout';
import { tonesOf } from '../../ui/looks/agent-tones';
import { PATTERNS } from '../../ui/looks/patterns';
import { pathOf, pointAt } from './lines/route';
import { cardText, skillMarksOf } from './nodes/card';
import { routeEdges } from './scene';

const MARGIN = 32;
const PAD = 14;
const CARD_LINES = 2;
const FONT = 'system-ui, sans-serif';
const NOTE = { fill: 'light-dark(#fff8d6, #332c16)', line: 'light-dark(#ecd98f, #5c4d1e)' };

type Attributes = Record<string, string | number>;

/** Text goes in as a node, so it stays text. */
function shape(tag: string, attributes: Attributes, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const drawnIcons = new Map<LucideIcon, Node>();

function iconOf(Icon: LucideIcon): Node {
  if (!drawnIcons.has(Icon)) {
    const holder = document.createElement('i');
    const root = createRoot(holder);
    flushSync(() => root.render(createElement(Icon, { size: 14 })));
    drawnIcons.set(Icon, holder.firstChild!.cloneNode(true));
    root.unmount();
  }
  return drawnIcons.get(Icon)!.cloneNode(true);
}

/** A picture has no style sheet, so each token is looked up once. */
function palette(): (name: string) => string {
  const found = new Map<string, string>();
  return (name) => {
    if (!found.has(name)) {
      const probe = document.body.appendChild(document.createElement('i'));
      probe.style.color = /^[\w-]+$/.test(name) ? `var(--${name})` : name;
      found.set(name, getComputedStyle(probe).color);
      probe.remove();
    }
    return found.get(name) ?? '';
  };
}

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

export async function drawTeam(team: Team): Promise<string> {
  // React draws the icons, which it cannot do while it renders or runs the caller's effect.
  await Promise.resolve();
  const colour = palette();
  const agents = placeAgents(team);
  const tones = tonesOf(agents);
  const lines = routeEdges(team.edges, new Map(agents.map((agent) => [agent.id, boxOf(agent)]))).filter(
    (line) => line !== undefined,
  );
  const write = (text: string, { x, y }: Point, fill: string, more: Attributes = {}): SVGElement =>
    shape('text', { x, y, fill: colour(fill), ...more }, text);

  const edges = lines.map(({ via, curve }) => {
    const kind = VIAS[via].edge;
    const stroke = colour(PATTERNS[via].tone);
    const [near, tip] = [pointAt(curve, 0.97), curve[3]];
    const angle = (Math.atan2(tip.y - near.y, tip.x - near.x) * 180) / Math.PI;
    return shape(
      'g',
      {},
      shape('path', {
        d: pathOf(curve),
        fill: 'none',
        stroke,
        'stroke-width': 1.5,
        'stroke-dasharray': (kind && EDGES[kind].dashes) ?? 'none',
      }),
      shape('path', {
        d: 'M1 0L-8 4.5V-4.5Z',
        fill: stroke,
        transform: `translate(${tip.x} ${tip.y}) rotate(${angle})`,
      }),
    );
  });
  const labels = lines.flatMap(({ from, to, via, curve }) => {
    const edge = team.edges.find((one) => one.from === from && one.to === to && one.kind === via);
    const { tone } = PATTERNS[via];
    const label = clipped((edge && routeLabel(edge)) ?? PATTERNS[via].label, 32);
    const { x, y } = pointAt(curve, 0.5);
    const width = label.length * 6.4 + 16;
    return [
      shape('rect', {
        x: x - width / 2,
        y: y - 10,
        width,
        height: 20,
        rx: 10,
        fill: colour('panel'),
        stroke: colour('line-strong'),
      }),
      write(label, { x, y: y + 4 }, tone, { 'text-anchor': 'middle', 'font-size': 11 }),
    ];
  });
  const nodes = agents.map((agent) => {
    const tone = tones.get(agent.id) ?? 'slate';
    const isLead = agent.id === team.lead;
    const inner = AGENT_SIZE.width - 2 * PAD;
    const [name = ''] = wrap(nameOf(agent), '600 13px', inner - (isLead ? 50 : 16), 1);
    const about = wrap(cardText(agent), '12px', inner, CARD_LINES);
    const icons = [...(agent.team ? [Users] : []), ...skillMarksOf(agent).map(({ Icon }) => Icon)];
    return shape(
      'g',
      { transform: `translate(${agent.position.x} ${agent.position.y})` },
      shape('rect', {
        ...AGENT_SIZE,
        rx: 10,
        fill: colour('raised'),
        stroke: colour(isLead ? tone : 'line-strong'),
      }),
      shape('circle', { cx: PAD + 5, cy: 22, r: 5, fill: colour(tone) }),
      write(name, { x: PAD + 16, y: 27 }, 'ink', { 'font-size': 13, 'font-weight': 600 }),
      ...(isLead
        ? [write('Lead', { x: PAD + inner, y: 26 }, tone, { 'text-anchor': 'end', 'font-size': 11 })]
        : []),
      ...about.map((line, at) => write(line, { x: PAD, y: 50 + at * 17 }, 'ink-soft')),
      ...icons.map((Icon, at) =>
        shape(
          'g',
          {
            transform: `translate(${PAD + inner - (icons.length - at) * 19 + 5} 84)`,
            color: colour('ink-faint'),
          },
          iconOf(Icon),
        ),
      ),
    );
  });

  const noteBoxes = (team.sticky_notes ?? []).map((note) => ({ text: note.text, box: boxOfNote(note) }));
  const notes = noteBoxes.map(({ text, box }) => {
    const room = Math.floor((box.height - 20) / 17);
    const rows = text.split('\n', room).flatMap((row) => wrap(row, '12px', box.width - 24, room));
    return shape(
      'g',
      {},
      shape('rect', { ...box, rx: 4, fill: colour(NOTE.fill), stroke: colour(NOTE.line) }),
      ...rows.slice(0, room).map((row, at) => write(row, { x: box.x + 12, y: box.y + 23 + at * 17 }, 'ink')),
    );
  });

  const corners = [
    ...noteBoxes.flatMap(({ box }) => [box, { x: box.x + box.width, y: box.y + box.height }]),
    ...agents.flatMap(({ position: at }) => [
      at,
      { x: at.x + AGENT_SIZE.width, y: at.y + AGENT_SIZE.height },
    ]),
    ...lines.map(({ curve }) => pointAt(curve, 0.5)),
  ];
  const span = (axis: keyof Point): [number, number] => {
    const values = corners.length > 0 ? corners.map((point) => point[axis]) : [0];
    const start = Math.floor(Math.min(...values)) - MARGIN;
    return [start, Math.ceil(Math.max(...values)) + MARGIN - start];
  };
  const [[x, width], [y, height]] = [span('x'), span('y')];
  const frame = {
    width,
    height,
    viewBox: [x, y, width, height].join(' '),
    'font-family': FONT,
    'font-size': 12,
  };
  const ground = shape('rect', { x, y, width, height, fill: colour('sunken') });
  return new XMLSerializer().serializeToString(
    shape('svg', frame, ground, ...notes, ...edges, ...nodes, ...labels),
  );
}
