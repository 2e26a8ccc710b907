import { type ReactElement, useState } from 'react';
import { mergeModel } from '@domain/team/model-layers';
import { Budget, DEFAULT_BUDGET, type ImprovePlan } from '@protocol/views/improvement';
import { api } from '../../../bridge/api';
import { ModelField, PROVIDER_OPTIONS } from '../../../entities/settings/model-field';
import { useSettings } from '../../../entities/settings/store';
import { requireSaved, teamPath, useTeam } from '../../../entities/team/store';
import { Button } from '../../../ui/controls/button';
import { CheckField, Form, LinesField, NumberField, SelectField } from '../../../ui/controls/fields';
import { Callout } from '../../../ui/states';
import { useAction } from '../../../ui/use-action';

const GOALS = [
  ['score', 'Pass more cases'],
  ['cheapest', 'The cheapest models that keep the score'],
] as const;

/** `earlier` is the plan of a search that can go on. */
export function Setup({ earlier }: { earlier?: ImprovePlan }): ReactElement {
  const defaults = useSettings((store) => store.default_model);
  const own = useTeam(({ team }) => team.model);
  const [plan, setPlan] = useState<ImprovePlan>(earlier ?? { goal: 'score' });
  const { goal, teacher, models, allow, budget = {} } = plan;
  const { problem, run, clear } = useAction();
  const limit = (values: Budget): void => setPlan({ ...plan, budget: { ...budget, ...values } });
  const teach = (next: ImprovePlan['teacher']): void =>
    setPlan({ ...plan, teacher: next?.name || next?.provider ? next : undefined });

  async function start(): Promise<void> {
    await requireSaved();
    await api.call('improve.start', { team_path: teamPath(), goal, teacher, models, allow, budget });
  }
  return (
    <Form className="stack" onSubmit={() => run(start)} onInput={clear}>
      <SelectField
        label="Goal"
        options={GOALS}
        value={goal}
        onChange={(next = goal) => setPlan({ ...plan, goal: next })}
      />
      {goal === 'score' ? (
        <div className="field-pair">
          <SelectField
            label="Provider of the teacher"
            placeholder="The team’s"
            options={PROVIDER_OPTIONS}
            value={teacher?.provider}
            onChange={(provider) => teach({ provider })}
          />
          <ModelField
            label="Teacher"
            placeholder="The team’s model"
            note="It is sent the failed runs. A stronger one helps."
            server={mergeModel(defaults, own, teacher)}
            value={teacher?.name}
            onChange={(name) => teach({ ...teacher, name })}
          />
        </div>
      ) : (
        <LinesField
          label="Models to try, cheapest first"
          placeholder="The server’s smaller models"
          value={models}
          onChange={(next) => setPlan({ ...plan, models: next })}
        />
      )}
      <div className="budgets">
        <NumberField
          label="Most model calls"
          placeholder={budget.seconds || budget.cost ? 'No limit' : String(DEFAULT_BUDGET.calls)}
          schema={Budget.shape.calls}
          value={budget.calls}
          onChange={(calls) => limit({ calls })}
        />
        <NumberField
          label="Most minutes"
          placeholder="No limit"
          schema={Budget.shape.seconds}
          value={budget.seconds && budget.seconds / 60}
          onChange={(minutes) => limit({ seconds: minutes && minutes * 60 })}
        />
        <NumberField
          label="Most dollars"
          placeholder="No limit"
          schema={Budget.shape.cost}
          value={budget.cost}
          onChange={(cost) => limit({ cost })}
        />
      </div>
      <CheckField
        label="Allow every skill without asking"
        note="Otherwise a run fails where it would need your approval."
        checked={allow !== undefined}
        onChange={(on) => setPlan({ ...plan, allow: on ? ['*'] : undefined })}
      />
      {problem && <Callout {...problem} />}
      <div className="row">
        <Button type="submit" look="primary">
          {earlier ? 'Go on' : 'Start'}
        </Button>
      </div>
    </Form>
  );
}
