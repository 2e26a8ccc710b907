import type { Agent } from '@protocol/team';
import type { ReactElement } from 'react';
import { AGENT_ICONS, useLook } from '../../ui/agent';
import { TONES, toned } from '../../ui/tone';

export function Appearance({
  agent,
  onChange,
}: {
  agent: Agent;
  onChange: (change: Partial<Agent>) => void;
}): ReactElement {
  const look = useLook(agent);
  return (
    <>
      <fieldset className="field">
        <legend>Colour</legend>
        <div className="swatches">
          {TONES.map((color) => (
            <label key={color} className="swatch" title={color} style={toned(color)}>
              <input
                type="radio"
                name="color"
                className="unseen"
                aria-label={color}
                checked={look.tone === color}
                onChange={() => onChange({ color })}
              />
              <span className="swatch-dot" />
            </label>
          ))}
        </div>
      </fieldset>
      <fieldset className="field">
        <legend>Icon</legend>
        <div className="swatches" style={toned(look.tone)}>
          {[...AGENT_ICONS].map(([icon, Icon]) => (
            <label key={icon} className="swatch" title={icon}>
              <input
                type="radio"
                name="icon"
                className="unseen"
                aria-label={icon}
                checked={look.icon === icon}
                onChange={() => onChange({ icon })}
              />
              <Icon />
            </label>
          ))}
        </div>
      </fieldset>
    </>
  );
}
