import { CircleDot } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import { breakpointKey, describeBreakpoint } from '@domain/words/debugger';
import type { Breakpoint } from '@protocol/events/debug';
import { placesOf, setBreakpoints, toggleBreakpoint, useBreakpoints } from '../../entities/team/breakpoints';
import { useTeam } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { PATTERNS } from '../../ui/looks/patterns';
import { Menu, MenuCheck, MenuItem, MenuLine, MenuNote } from '../../ui/overlays/menu';
import { counted } from '../../ui/text/format';
import { applyBreakpoints, useDebugged } from './controls';

const keysOf = (points: Breakpoint[]): string => points.map(breakpointKey).toSorted().join();

function Places(): ReactElement {
  const team = useTeam((store) => store.team);
  const points = useBreakpoints();
  const debugged = useDebugged();
  const set = new Set(points.map(breakpointKey));
  const names = new Map(team.agents.map((agent) => [agent.id, nameOf(agent)]));
  return (
    <>
      <MenuNote>
        {team.agents.length > 0 ? 'Hold the messages of an agent, or on an edge' : 'Add an agent first.'}
      </MenuNote>
      {placesOf(team).map((point, index) => (
        <MenuCheck
          key={index}
          checked={set.has(breakpointKey(point))}
          onCheckedChange={() => toggleBreakpoint(point)}
        >
          <span className="breakpoint-mark" />
          <span className="clip grow">{describeBreakpoint(point, (id) => names.get(id) ?? id)}</span>
          <span className="faint">
            {'agent' in point ? 'Agent' : PATTERNS[point.kind ?? 'delegate'].label}
          </span>
        </MenuCheck>
      ))}
      <MenuLine />
      {debugged && keysOf(debugged.state.breakpoints) !== keysOf(points) && (
        <MenuItem
          label="Use these in the run that is going on"
          onSelect={() => applyBreakpoints(debugged.run.run_id)}
        />
      )}
      <MenuItem label="Remove all" disabled={points.length === 0} onSelect={() => setBreakpoints([])} />
    </>
  );
}

export function BreakpointMenu(): ReactElement {
  const count = useBreakpoints().length;
  return (
    <Menu
      align="end"
      trigger={
        <Button look="quiet" className="breakpoints" data-set={count > 0} Icon={CircleDot}>
          {count > 0 ? counted(count, 'breakpoint') : 'Breakpoints'}
        </Button>
      }
    >
      <Places />
    </Menu>
  );
}
