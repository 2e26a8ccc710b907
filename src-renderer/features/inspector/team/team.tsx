import { FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { namedServer, providerInfo, shortName } from '@domain/providers';
import { mergeModel } from '@domain/team/model-layers';
import { DEFAULT_LIMITS, type Limits, ModelSettings, Team } from '@protocol/team/team';
import { desktop } from '../../../bridge/api';
import { ModelField, PROVIDER_OPTIONS, THINKING_OPTIONS } from '../../../entities/settings/model-field';
import { checkKeyReference, useSettings } from '../../../entities/settings/store';
import { changeTeam } from '../../../entities/team/actions';
import { patched, unlessEmpty, withProvider } from '../../../entities/team/edits';
import { useTeam } from '../../../entities/team/store';
import { showDialog, showSettings } from '../../../entities/window/dialogs';
import { LIMIT_LABELS } from '../../../entities/window/problem-fields';
import { Button, IconButton } from '../../../ui/controls/button';
import { LinesField, NumberField, SelectField, TextField, fieldsOf } from '../../../ui/controls/fields';
import { Callout } from '../../../ui/states';
import { Section } from '../section';
import { TeamInputs } from './inputs';
import { TeamPayments } from './payments';
import { Publish } from './publish';
import { TeamOutside } from './team-outside';

const LIMITS = Object.entries(LIMIT_LABELS) as [keyof Limits, string][];

export function TeamInspector(): ReactElement {
  const { team, file } = useTeam();
  const { model = {}, limits = {} } = team;
  const defaults = useSettings((store) => store.default_model);
  const inherited = mergeModel(defaults, { provider: model.provider });
  const server = mergeModel(defaults, model);
  const field = fieldsOf(team, changeTeam);
  const modelField = fieldsOf(model, (values) => changeTeam({ model: unlessEmpty(patched(model, values)) }));
  const limitField = fieldsOf(limits, (values) =>
    changeTeam({ limits: unlessEmpty(patched(limits, values)) }),
  );

  async function browse(): Promise<void> {
    const workspace = await desktop?.chooseFolder();
    if (workspace) changeTeam({ workspace });
  }
  return (
    <div className="inspector">
      <div className="inspector-head stack">
        {team.agents.length > 0 &&
          file?.issues
            .filter(({ agent_id }) => !agent_id)
            .map(({ message }) => <Callout key={message} message={message} tone="amber" />)}
        <TextField
          label="Team name"
          check={(text) => (text.trim() ? undefined : 'A team needs a name.')}
          {...field('name')}
        />
        <TextField
          label="Workspace"
          placeholder="A folder of its own"
          note={`File skills may touch only ${file?.workspace}`}
          {...field('workspace')}
        >
          {desktop && <IconButton label="Choose the workspace" Icon={FolderOpen} onClick={browse} />}
        </TextField>
      </div>
      <Section title="Model">
        <SelectField
          label="Provider"
          placeholder="The app's default"
          options={PROVIDER_OPTIONS}
          value={model.provider}
          onChange={(chosen) => changeTeam({ model: withProvider(model, chosen) })}
        />
        <ModelField
          label="Default model"
          server={server}
          placeholder={shortName(inherited.name ?? "The app's default")}
          {...modelField('name')}
        />
        {providerInfo(model.provider).runsOn !== 'engine' && (
          <TextField
            label="Server address"
            placeholder={namedServer(inherited) ?? "The app's default"}
            {...modelField('base_url')}
          />
        )}
        {(providerInfo(server.provider).service || model.api_key) && (
          <TextField
            label="API key"
            placeholder={server.api_key ?? '${secret:NAME}'}
            check={checkKeyReference}
            {...modelField('api_key')}
          />
        )}
        <div className="field-pair">
          <NumberField
            label="Calls at once"
            placeholder={String(inherited.concurrency ?? 'Automatic')}
            schema={ModelSettings.shape.concurrency}
            {...modelField('concurrency')}
          />
          <NumberField
            label="Context tokens"
            placeholder={String(inherited.context_tokens ?? 'Automatic')}
            schema={ModelSettings.shape.context_tokens}
            {...modelField('context_tokens')}
          />
        </div>
        <SelectField
          label="Thinking"
          placeholder="The app's default"
          options={THINKING_OPTIONS}
          {...modelField('thinking')}
        />
        <ModelField
          label="Embedding model"
          capability="embedding"
          server={server}
          note="Finds documents and agents by meaning."
          placeholder={inherited.embedding ?? 'The default'}
          {...modelField('embedding')}
        />
      </Section>
      <Section title="Limits of a run" folded>
        <div className="field-pair">
          {LIMITS.map(([key, label]) => (
            <NumberField
              key={key}
              label={label}
              placeholder={key === 'max_cost' ? 'None' : String(DEFAULT_LIMITS[key])}
              schema={Team.shape.limits.unwrap().shape[key]}
              {...limitField(key)}
            />
          ))}
        </div>
      </Section>
      <Section title="Inputs" folded>
        <TeamInputs />
      </Section>
      <Section title="Triggers and API" folded>
        <Button onClick={() => showDialog('triggers')}>What runs the team without you…</Button>
      </Section>
      <Section title="Memory" folded>
        <Button onClick={() => showSettings('memory')}>What the team remembers…</Button>
      </Section>
      <Section title="Outside agents" folded>
        <TeamOutside />
      </Section>
      <Section title="Payments" folded>
        <TeamPayments />
      </Section>
      <Section title="Publish over A2A" folded>
        <Publish />
      </Section>
      <Section title="Files" folded>
        <LinesField
          label="Allowed secret files"
          placeholder="None"
          note="Files such as .env and keys are kept from skills and commands. To allow one, give its path or a glob, one a line."
          {...field('allow_secret_files')}
        />
        <LinesField
          label="Local only"
          placeholder="None"
          note="Folders, files or globs, one a line. Their text reaches no model, agent or site off this machine."
          {...field('local_only')}
        />
        <p className="field-note">The team is saved as {file?.path}</p>
      </Section>
    </div>
  );
}
