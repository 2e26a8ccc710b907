import { type ComponentProps, type DragEvent, useState } from 'react';
import { SKILL_DRAG, giveSkill } from '../../state/skill-actions';

const carriesSkill = ({ dataTransfer }: DragEvent): boolean => dataTransfer.types.includes(SKILL_DRAG);

/** The props that let a node take a skill that is dragged from the library. */
export function useSkillDrop(agentId: string): ComponentProps<'div'> & { 'data-takes-skill': boolean } {
  const [over, setOver] = useState(false);
  return {
    'data-takes-skill': over,
    onDragOver(event) {
      if (!carriesSkill(event)) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event) {
      setOver(false);
      if (!carriesSkill(event)) return;
      event.preventDefault();
      giveSkill(agentId, event.dataTransfer.getData(SKILL_DRAG));
    },
  };
}
