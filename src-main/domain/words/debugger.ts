import { Breakpoint } from '../../protocol/events/debug';

export function breakpointKey(point: Breakpoint): string {
  return JSON.stringify('agent' in point ? [point.agent] : [point.from, point.to, point.kind]);
}

export function describeBreakpoint(point: Breakpoint, nameOf: (id: string) => string): string {
  return 'agent' in point ? nameOf(point.agent) : `${nameOf(point.from)} → ${nameOf(point.to)}`;
}
