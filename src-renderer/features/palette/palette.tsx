import { nameOf } from '@protocol/team';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { BLANK_AGENT, PRESETS } from '../../state/presets';
import { PRESET_DRAG, addPreset } from '../../state/team-actions';
import { Avatar } from '../../ui/agent';
import './palette.css';
import { Subteams } from './subteams';

export function Palette(): ReactElement {
  return (
    <div className="palette">
      <p className="faint">Drag onto the canvas, or click to add.</p>
      {PRESETS.map((preset) => {
        const name = preset === BLANK_AGENT ? 'Blank agent' : nameOf(preset);
        return (
          <button
            key={preset.id}
            type="button"
            className="preset"
            aria-label={`Add ${name}`}
            draggable
            onDragStart={({ dataTransfer }) => dataTransfer.setData(PRESET_DRAG, preset.id)}
            onClick={() => addPreset(preset.id)}
          >
            <Avatar agent={preset} large />
            <span className="grow">
              <strong>{name}</strong>
              <span className="faint">{preset.description ?? 'Give it a role of your own.'}</span>
            </span>
            <Plus />
          </button>
        );
      })}
      <Subteams />
    </div>
  );
}
