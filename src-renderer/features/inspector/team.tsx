import type { ReactElement } from 'react';
import { namedServer, providerInfo } from '@domain/providers';
import { mergeModel } from '@domain/team/model-layers';
import { DEFAULT_LIMITS, type Limits, ModelSettings, Team } from '@protocol/team/team';
import { ModelField, PROVIDER_OPTIONS, THINKING_OPTIONS } from '../../state/model-field';
import { checkKeyReference, shortName } from '../../state/models';
import { useSettings } from '../../state/settings';
import { editTeam, useTeam } from '../../state/team';
import { patched, unlessEmpty } from '../../state/team-edits';
import { NumberField, SelectField, TextField } from '../../ui/fields';
import { Callout } from '../../ui/states';
import { TeamInputs } from './inputs';
import { Publish } from './publish';
import { Section } from './section';
import { TeamOutside } from './team-outside';

const LIMITS: [keyof Limits, string][] = [
  ['max_messages', 'Messages'],
  ['max_tokens', 'Tokens'],
  ['max_cost', 'Cost, in dollars'],
  ['max_seconds', 'Seconds'],
  ['max_skill_seconds', 'Skill seconds'],
  ['max_rounds', 'Rounds per task'],
  ['max_depth', 'Delegation depth'],
  ['max_helpers', 'Helpers'],
  ['max_helper_depth', 'Helper depth'],
];

const change = (values: Partial<Team>): void => editTeam((team) => patched(team, values));

function linesOf(text: string | undefined): string[] | undefined {
  const lines = text?.split('\n').flatMap((line) => line.trim() || []);
  return lines?.length ? lines : undefined;
}

export function TeamInspector(): ReactElement {
  const { team, file } = useTeam();
  const { model = {}, limits = {} } = team;
  const defaults = useSettings((store) => store.default_model);
  const inherited = mergeModel(defaults, { provider: model.provider });
  const server = mergeModel(defaults, model);
  const changeModel = (values: Partial<ModelSettings>): void =>
    change({ model: unlessEmpty(patched(model, values)) });

  return (
    <div className="inspector">
      <div className="inspector-head stack">
        {team.agents.length > 0 &&
          file?.issues
            .filter(({ agent_id }) => !agent_id)
            .map(({ message }) => <Callout key={message} message={message} tone="amber" />)}
        <TextField
          label="Team name"
          value={team.name}
          check={(text) => (text.trim() ? undefined : 'A team needs a name.')}
          onChange={(name) => change({ name })}
        />
      </div>
      <Section title="Model">
        <SelectField
          label="Provider"
          placeholder="The app's default"
          options={PROVIDER_OPTIONS}
          value={model.provider}
          onChange={(provider) => changeModel({ provider })}
        />
        <ModelField
          label="Default model"
          server={server}
          placeholder={shortName(inherited.name ?? "The app's default")}
          value={model.name}
          onChange={(name) => changeModel({ name })}
        />
        {providerInfo(model.provider).runsOn !== 'engine' && (
          <TextField
            label="Server address"
            placeholder={namedServer(inherited) ?? "The app's default"}
            value={model.base_url}
            onChange={(base_url) => changeModel({ base_url })}
          />
        )}
        {(providerInfo(server.provider).service || model.api_key) && (
          <TextField
            label="API key"
            placeholder={server.api_key ?? '${secret:NAME}'}
            check={checkKeyReference}
            value={model.api_key}
            onChange={(api_key) => changeModel({ api_key })}
          />
        )}
        <div className="field-pair">
          <NumberField
            label="Calls at once"
            placeholder={String(inherited.concurrency ?? 'Automatic')}
            schema={ModelSettings.shape.concurrency}
            value={model.concurrency}
            onChange={(concurrency) => changeModel({ concurrency })}
          />
          <NumberField
            label="Context tokens"
            placeholder={String(inherited.context_tokens ?? 'Automatic')}
            schema={ModelSettings.shape.context_tokens}
            value={model.context_tokens}
            onChange={(context_tokens) => changeModel({ context_tokens })}
          />
        </div>
        <SelectField
          label="Thinking"
          placeholder="The app's default"
          options={THINKING_OPTIONS}
          value={model.thinking}
          onChange={(thinking) => changeModel({ thinking })}
        />
        <ModelField
          label="Embedding model"
          capability="embedding"
          server={server}
          note="Lets a search find agents by meaning."
          placeholder={inherited.embedding ?? 'None'}
          value={model.embedding}
          onChange={(embedding) => changeModel({ embedding })}
        />
      </Section>
      <Section title="Limits of a run">
        <div className="field-pair">
          {LIMITS.map(([key, label]) => (
            <NumberField
              key={key}
              label={label}
              placeholder={key === 'max_cost' ? 'None' : String(DEFAULT_LIMITS[key])}
              schema={Team.shape.limits.unwrap().shape[key]}
              value={limits[key]}
              onChange={(value) => change({ limits: unlessEmpty(patched(limits, { [key]: value })) })}
            />
          ))}
        </div>
      </Section>
      <Section title="Inputs">
        <TeamInputs />
      </Section>
      <Section title="Outside agents">
        <TeamOutside />
      </Section>
      <Section title="Publish over A2A">
        <Publish />
      </Section>
      <Section title="Files">
        <TextField
          label="Workspace"
          placeholder="A folder of its own"
          note={`File skills may touch only ${file?.workspace}`}
          value={team.workspace}
          onChange={(workspace) => change({ workspace })}
        />
        <TextField
          label="Allowed secret files"
          multiline
          placeholder="None"
          note="Files such as .env and keys are kept from skills and commands. To allow one, give its path or a glob, one a line."
          value={team.allow_secret_files?.join('\n')}
          onChange={(text) => change({ allow_secret_files: linesOf(text) })}
        />
        <TextField
          label="Local only"
          multiline
          placeholder="None"
          note="Folders, files or globs, one a line. Their text reaches no model, agent or site off this machine."
          value={team.local_only?.join('\n')}
          onChange={(text) => change({ local_only: linesOf(text) })}
        />
        <p className="field-note">The team is saved as {file?.path}</p>
      </Section>
    </div>
  );
}
