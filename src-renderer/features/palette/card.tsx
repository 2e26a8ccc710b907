import { Plus } from 'lucide-react';
import { type ComponentProps, type ReactElement, useId } from 'react';
import type { Agent } from '@protocol/team/team';
import { Avatar } from '../../ui/looks/agent';

type CardProps = ComponentProps<'button'> & { agent: Agent; name: string; text?: string };

/** Its button holds only the name, which is what a voice or a screen reader calls it, and covers the whole card. */
export function Card({ agent, name, text, ...button }: CardProps): ReactElement {
  const textId = useId();
  return (
    <div className="preset row">
      <Avatar agent={agent} large />
      <span className="grow">
        <button type="button" className="cover" aria-describedby={textId} {...button}>
          <strong className="clip">{name}</strong>
        </button>
        <span id={textId} className="faint">
          {text}
        </span>
      </span>
      <Plus />
    </div>
  );
}
