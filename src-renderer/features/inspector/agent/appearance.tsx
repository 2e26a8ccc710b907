import type { CSSProperties, ReactElement, ReactNode } from 'react';
import { Agent } from '@protocol/team/team';
import { editAgent } from '../../../entities/team/actions';
import { AGENT_ICONS, useLook } from '../../../ui/looks/agent';
import { TONES, toned } from '../../../ui/looks/tone';
import { Section } from '../section';

interface SwatchProps {
  group: string;
  name: string;
  checked: boolean;
  style?: CSSProperties;
  onPick: () => void;
  children: ReactNode;
}

function Swatch({ group, name, checked, style, onPick, children }: SwatchProps): ReactElement {
  return (
    <label className="swatch hoverable" title={name} style={style}>
      <input
        type="radio"
        name={group}
        className="unseen"
        aria-label={name}
        checked={checked}
        onChange={onPick}
      />
      {children}
    </label>
  );
}

export function Appearance({ agent }: { agent: Agent }): ReactElement {
  const look = useLook(agent);
  return (
    <Section title="Appearance" folded>
      <fieldset className="field">
        <legend>Colour</legend>
        <div className="swatches">
          {TONES.map((color) => (
            <Swatch
              key={color}
              group="color"
              name={color}
              style={toned(color)}
              checked={look.tone === color}
              onPick={() => editAgent(agent.id, { color })}
            >
              <span className="swatch-dot" />
            </Swatch>
          ))}
        </div>
      </fieldset>
      <fieldset className="field">
        <legend>Icon</legend>
        <div className="swatches" style={toned(look.tone)}>
          {[...AGENT_ICONS].map(([icon, Icon]) => (
            <Swatch
              key={icon}
              group="icon"
              name={icon}
              checked={look.icon === icon}
              onPick={() => editAgent(agent.id, { icon })}
            >
              <Icon />
            </Swatch>
          ))}
        </div>
      </fieldset>
    </Section>
  );
}
