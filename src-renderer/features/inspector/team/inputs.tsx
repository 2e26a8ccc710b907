import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { placeholdersIn } from '@domain/team/inputs';
import type { Team } from '@protocol/team/team';
import { patched, unlessEmpty } from '../../../entities/team/edits';
import { editTeam, useTeam } from '../../../entities/team/store';
import { Button, IconButton } from '../../../ui/controls/button';
import { TextField } from '../../../ui/controls/fields';

function change(name: string, input: NonNullable<Team['inputs']>[string] | undefined): void {
  editTeam((team) => patched(team, { inputs: unlessEmpty(patched(team.inputs ?? {}, { [name]: input })) }));
}

export function TeamInputs(): ReactElement {
  const { inputs = {}, agents } = useTeam(({ team }) => team);
  return (
    <>
      {Object.entries(inputs).map(([name, input]) => (
        <TextField
          key={name}
          label={`Default of {${name}}`}
          placeholder="None: it must be filled in"
          value={input?.default}
          onChange={(value) => change(name, patched(input ?? {}, { default: value }))}
        >
          <IconButton label={`Stop asking for ${name}`} Icon={X} onClick={() => change(name, undefined)} />
        </TextField>
      ))}
      {placeholdersIn(agents)
        .filter((name) => !Object.hasOwn(inputs, name))
        .map((name) => (
          <Button key={name} Icon={Plus} onClick={() => change(name, {})}>
            <span className="clip">Ask for {name}</span>
          </Button>
        ))}
      <p className="field-note">Write {'{topic}'} in an agent's instructions, and a run can ask for it.</p>
    </>
  );
}
