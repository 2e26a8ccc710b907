import { Plus } from 'lucide-react';
import { type ComponentProps, type ReactElement, useId } from 'react';
import type { Agent } from '@protocol/team/team';
import { Avatar } from '../../ui/looks/agent';

type CardProps = ComponentProps<'button'> & {
  agent: Agent;
  name: string;
  text?: string;
  /** The type and the data under which it can be dragged to the canvas. */
  dragged?: [string, string];
};

/** Its button holds only the name, which is what a voice or a screen reader calls it, and covers the whole card. */
export function Card({ agent, name, text, dragged, ...button }: CardProps): ReactElement {
  const textId = useId();
  return (
    <div className="preset row">
      <Avatar agent={agent} large />
      <span className="grow">
        <button
          type="button"
          className="cover"
          aria-describedby={textId}
          draggable={dragged !== undefined}
          onDragStart={({ dataTransfer, currentTarget }) => {
            if (dragged) dataTransfer.setData(...dragged);
            const card = currentTarget.closest('.preset') ?? currentTarget;
            dataTransfer.setDragImage(card, card.clientWidth / 2, card.clientHeight / 2);
          }}
          {...button}
        >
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
