import { Popover } from 'radix-ui';
import type { PropsWithChildren, ReactElement } from 'react';
import type { RunState } from '@domain/run/run-state';
import { modelStepsOf } from '@domain/run/shortened';
import { dollars, speedOf, type usageOfRun } from '@domain/run/usage';
import { figure } from '@domain/words/figures';
import type { Usage } from '@protocol/team/model';
import { Button } from '../../../ui/controls/button';
import { AgentTag, agentIn } from '../../../ui/looks/agent';
import { TableHead } from '../../../ui/table-head';
import { counted } from '../../../ui/text/format';
import './usage.css';

function Row({
  usage,
  priced,
  children,
}: PropsWithChildren<{ usage: Usage; priced: boolean }>): ReactElement {
  return (
    <tr>
      <th scope="row">{children}</th>
      <td>{figure(usage.calls)}</td>
      <td>{figure(usage.input_tokens)}</td>
      <td>{figure(usage.output_tokens)}</td>
      <td>{speedOf(usage)}</td>
      {priced && <td>{usage.cost === undefined ? 'No price' : dollars(usage.cost)}</td>}
    </tr>
  );
}

interface RunUsageProps {
  state: RunState;
  usage: ReturnType<typeof usageOfRun>;
}

/** A run's tokens and cost. It opens into a table by agent, with their speed. */
export function RunUsage({ state, usage: { total, agents } }: RunUsageProps): ReactElement {
  if (total.calls === 0) {
    const tried = [...state.tasks.values()].some((task) => modelStepsOf(task).length > 0);
    return <span className="faint no-usage">{tried ? 'no finished model call' : 'no model call'}</span>;
  }
  const priced = total.cost !== undefined;
  const figures = [
    `${total.estimated ? '~' : ''}${counted(total.input_tokens + total.output_tokens, 'token')}`,
    total.cost !== undefined && dollars(total.cost),
  ];
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button look="quiet" className="usage-figures" title="Usage by agent">
          {figures.filter(Boolean).join(' · ')}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu usage"
          aria-label="Usage by agent"
          side="top"
          sideOffset={4}
          collisionPadding={8}
        >
          <table>
            <TableHead columns={['Agent', 'Calls', 'In', 'Out', 'Tokens/s', ...(priced ? ['Cost'] : [])]} />
            <tbody>
              {agents.map(([id, usage]) => (
                <Row key={id} usage={usage} priced={priced}>
                  <AgentTag agent={agentIn(state, id)} />
                </Row>
              ))}
            </tbody>
            {agents.length > 1 && (
              <tfoot>
                <Row usage={total} priced={priced}>
                  In all
                </Row>
              </tfoot>
            )}
          </table>
          <p className="faint">
            Speed is tokens out over the whole time of the calls, loading and reading included.
            {total.estimated && ' A server counted no tokens, so some counts are estimates.'}
          </p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
