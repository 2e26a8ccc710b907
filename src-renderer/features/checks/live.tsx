import { type ReactElement, useState } from 'react';
import { z } from 'zod';
import { mergeModel } from '@domain/team/model-layers';
import { MAX_TIMES } from '@protocol/team/checks';
import { DEFAULT_PROVIDER } from '@protocol/team/model';
import { useCall } from '../../bridge/use-call';
import { useSettings } from '../../entities/settings/store';
import { useTeam, useTeamPath } from '../../entities/team/store';
import { CheckField, NumberField } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';
import { orToast } from '../../ui/overlays/toasts';
import { counted } from '../../ui/text/format';
import { closeShown, runChecks } from './store';

const Times = z.int().min(1).max(MAX_TIMES);
const USUAL_TIMES = 3;
/** Stands for the models that the team names itself. */
const OWN = '';

export function LiveDialog({ ids }: { ids: string[] }): ReactElement {
  const defaults = useSettings((store) => store.default_model);
  const own = useTeam(({ team }) => team.model);
  const { provider = DEFAULT_PROVIDER, base_url, api_key } = mergeModel(defaults, own);
  const { value: list, problem } = useCall('models.list', { provider, base_url, api_key });
  const names = (list?.models ?? [])
    .filter(({ capabilities }) => capabilities.length === 0 || capabilities.includes('completion'))
    .map(({ name }) => name);
  const [models, setModels] = useState([OWN]);
  const [typedTimes, setTimes] = useState<number | undefined | null>(null);
  const [allowed, setAllowed] = useState(false);
  const { value: entries = [] } = useCall('check.list', { team_path: useTeamPath() });
  const cases = ids.reduce((sum, id) => sum + (entries.find((one) => one.id === id)?.rows ?? 1), 0);
  // A table of cases gives a pass rate by itself.
  const shownTimes = typedTimes === null ? (cases > ids.length ? 1 : USUAL_TIMES) : typedTimes;
  const times = shownTimes ?? 1;
  const columns = models.map((model) => ({ model: model || undefined }));

  return (
    <Dialog
      title="Run checks live"
      description="The team runs for real, with its skills, on a copy of its workspace."
      action={{
        label: `Start ${counted(cases * models.length * times, 'run')}`,
        disabled: models.length === 0,
        run: () => void orToast(runChecks({ ids, columns, times, allow: allowed ? ['*'] : undefined })),
      }}
      onClose={closeShown}
    >
      <fieldset className="field">
        <legend>Models</legend>
        <div className="hops">
          {[OWN, ...names].map((name) => (
            <label key={name} className="check">
              <input
                type="checkbox"
                checked={models.includes(name)}
                onChange={({ target }) =>
                  setModels(target.checked ? [...models, name] : models.filter((one) => one !== name))
                }
              />
              <span className="clip">{name || 'The team’s own'}</span>
            </label>
          ))}
        </div>
        <p className="field-note">{problem?.message ?? 'A model that you tick here serves every agent.'}</p>
      </fieldset>
      <NumberField
        label="Runs of each check"
        placeholder="1"
        schema={Times}
        value={shownTimes}
        onChange={setTimes}
      />
      <CheckField
        label="Allow every skill without asking"
        note="Otherwise a run fails where it would need your approval."
        checked={allowed}
        onChange={setAllowed}
      />
    </Dialog>
  );
}
