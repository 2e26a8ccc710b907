import { type ReactElement, useRef, useState } from 'react';
import { nameOf } from '@domain/team/agents';
import { applyChange } from '@domain/team/change';
import { teamFromSketch } from '@domain/team/sketch';
import type { Flow } from '@protocol/team/describe';
import type { Team } from '@protocol/team/team';
import { useTeam } from '../../entities/team/store';
import { showSettings, showStart } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { SelectField, TextBox } from '../../ui/controls/fields';
import { Working } from '../../ui/looks/working';
import { DialogFrame } from '../../ui/overlays/dialog';
import { orToast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { beginWith, makeChange } from './apply';
import { Preview } from './preview';
import { type Reading, useReading } from './use-reading';

const FLOW_WORDS: [Flow, string][] = [
  ['in_order', 'One after another'],
  ['manager', 'A manager splits the work'],
  ['review', 'The last one reviews the work'],
  ['route', 'Each request goes to one of them'],
  ['vote', 'They vote'],
];

const NEW_IDEAS = [
  'Research a topic on the web, then write a short article, then translate it into Spanish',
  'A copywriter whose slogans a brand expert must approve',
];

function ideasFor({ agents }: Team): string[] {
  const last = nameOf(agents.at(-1) ?? { id: 'writer' });
  return [`Add a fact checker after the ${last}`, `Make the ${last} answer in bullet points`];
}

/** Undefined also if the team has changed meanwhile, so that the change no longer fits. */
function teamAfter({ sketch, change }: Reading, team: Team): Team | undefined {
  try {
    return sketch ? teamFromSketch(sketch) : change && applyChange(team, change);
  } catch {
    return undefined;
  }
}

export function Describe({ changing }: { changing: boolean }): ReactElement {
  const team = useTeam((store) => store.team);
  const [sentence, setSentence] = useState('');
  const box = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const { reading, read, show } = useReading();
  const { busy, sketch, change, model, problem } = reading;
  const result = teamAfter(reading, team);
  const close = (): void => showStart(null);

  function submit(): void {
    if (busy || !sentence.trim()) return;
    if (!result) return void read(sentence, changing);
    close();
    void orToast((async () => (change ? makeChange(change) : beginWith(result)))());
  }

  return (
    <DialogFrame
      className="describe"
      title={changing ? `Change ${team.name}` : 'Describe your team'}
      description={
        changing
          ? 'Ask for one change. You see it before it is made.'
          : 'Say who is in it and how they work. You see the team before it is made.'
      }
      onClose={close}
      onSubmit={submit}
    >
      <TextBox
        ref={box}
        multiline
        aria-label={changing ? 'The change' : 'Your team'}
        value={sentence}
        onSend={submit}
        onText={(text) => {
          setSentence(text);
          show({});
        }}
      />
      {sentence === '' && (
        <div className="ideas stack">
          {(changing ? ideasFor(team) : NEW_IDEAS).map((idea) => (
            <Button
              key={idea}
              onClick={() => {
                setSentence(idea);
                box.current?.focus();
              }}
            >
              {idea}
            </Button>
          ))}
        </div>
      )}
      {result && <Preview before={changing ? team : undefined} after={result} />}
      {sketch && (
        <SelectField
          label="How they work"
          options={FLOW_WORDS}
          value={sketch.flow}
          onChange={(flow = sketch.flow) => show({ model, sketch: { ...sketch, flow } })}
        />
      )}
      {problem && (
        <Callout {...problem}>
          {/^(model|provider)_/.test(problem.code) && (
            <Button onClick={() => (close(), showSettings('models'))}>Choose a model</Button>
          )}
        </Callout>
      )}
      <footer className="row">
        <output className="row grow faint">
          {busy && <Working />}
          <span className="clip">{busy ? 'The model is reading it' : result && `Read by ${model}`}</span>
        </output>
        <Button onClick={close}>Cancel</Button>
        <Button type="submit" look="primary" disabled={busy || !sentence.trim()}>
          {!result ? 'Preview' : changing ? 'Apply' : 'Create team'}
        </Button>
      </footer>
    </DialogFrame>
  );
}
