import { Coins, Globe, RadioTower, Search } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import { describeMoney } from '@domain/money';
import { toProblem } from '@domain/problem';
import type { A2aAddress, CardSummary, DirectoryEntry } from '@protocol/frames/outside';
import type { Problem } from '@protocol/problem';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { patched } from '../../entities/team/edits';
import { useTeamPath } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { type Adding, showAdding, useDialogs } from '../../entities/window/dialogs';
import { showTeamSection } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { SelectField, TextField } from '../../ui/controls/fields';
import { ProfileFacts } from '../../ui/looks/profile';
import { Dialog } from '../../ui/overlays/dialog';
import { Callout, Loading } from '../../ui/states';
import { addPartner, addStandIn, idFor, referenceTo } from './add';
import './other-teams.css';

const WORDS = {
  agent: {
    title: 'Add an outside agent',
    description:
      'Any A2A agent by its address, or an agent of another team. Tasks that it is given leave this team.',
    action: 'Add to the team',
  },
  partner: {
    title: 'Add a partner',
    description:
      'A team that someone has published from Muster. Agents that may ask other teams then find its public agents.',
    action: 'Add the partner',
  },
};

type Found = { card: CardSummary; entry?: undefined } | { entry: DirectoryEntry; card?: undefined };

function OtherTeams({
  chosen,
  onChoose,
}: {
  chosen?: string;
  onChoose: (entry?: DirectoryEntry) => void;
}): ReactElement | null {
  const { agents = [] } = useCall('directory.list', { team_path: useTeamPath() }).value ?? {};
  if (agents.length === 0) return null;
  return (
    <SelectField
      label="Or an agent of another team"
      placeholder="Choose one"
      options={agents.map(({ address, price }) => [
        address,
        price?.amount ? `${address} (${describeMoney(price)})` : address,
      ])}
      value={chosen}
      onChange={(address) => onChoose(agents.find((one) => one.address === address))}
    />
  );
}

function AddDialog({ what, url: dropped, position }: Adding): ReactElement {
  const [url, setUrl] = useState(dropped);
  const [key, setKey] = useState<string>();
  const [state, setState] = useState<{ found?: Found; problem?: Problem; busy?: boolean }>({
    busy: Boolean(dropped),
  });
  const latest = useRef(0);
  const { found, problem, busy } = state;
  const wantsKey = found?.card || problem?.code === 'a2a_key_refused' || key !== undefined;

  function show(next: typeof state): void {
    latest.current += 1;
    setState(next);
  }
  async function storeKey(): Promise<string | undefined> {
    const reference = key && (await referenceTo(key));
    setKey(reference);
    return reference;
  }
  async function read(): Promise<void> {
    const asked = latest.current;
    const next = await storeKey()
      .then((api_key) => api.call('a2a.card', { url: url ?? '', api_key }))
      .then(
        (card) => ({ found: { card } }),
        (error: unknown) => ({ problem: toProblem(error) }),
      );
    if (asked === latest.current) setState(next);
  }
  function lookUp(): void {
    show({ busy: true });
    void read();
  }
  const readDropped = useEffectEvent(() => dropped && lookUp());
  useEffect(() => {
    const timer = setTimeout(() => readDropped());
    return () => clearTimeout(timer);
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || found || !url || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    lookUp();
  }
  async function add(): Promise<void> {
    if (!found) return;
    if (found.entry) {
      const { id, name, description, address } = found.entry;
      return addStandIn(
        { id: idFor(id), name, description: description || undefined, stands_for: address },
        position,
      );
    }
    const { name, description, url: address, endpoint } = found.card;
    const a2a = patched<A2aAddress>({ url: address }, { endpoint, api_key: await storeKey() });
    if (what === 'partner') addPartner(idFor(name), a2a);
    else addStandIn({ id: idFor(name), name, description: description || undefined, a2a }, position);
  }

  const { action, ...words } = WORDS[what];
  return (
    <Dialog
      {...words}
      action={{ label: action, disabled: !found, run: add }}
      onClose={() => showAdding(null)}
    >
      <div className="stack" onKeyDown={onKeyDown}>
        <div className="look-up">
          <TextField
            label="Address"
            placeholder="https://agent.example.com"
            value={url}
            onChange={(text) => (setUrl(text), show({}))}
          />
          <Button Icon={Search} disabled={!url || busy} onClick={lookUp}>
            Look up
          </Button>
        </div>
        {what === 'agent' && !url && (
          <OtherTeams
            chosen={found?.entry?.address}
            onChoose={(entry) => show({ found: entry && { entry } })}
          />
        )}
        {busy && <Loading />}
        {problem && <Callout {...problem} />}
        {found && <ProfileFacts profile={found.card ?? found.entry} />}
        {wantsKey && url && (
          <TextField
            label="Key"
            placeholder="Paste it, or write ${env:NAME}"
            note={`${found?.card?.needs_key === false ? 'Its card asks for none.' : 'It needs one, from its owner.'} A pasted key is kept in the keyring.`}
            value={key}
            onChange={setKey}
          />
        )}
      </div>
    </Dialog>
  );
}

/** For a team that is open. */
export function AddOutside(): ReactElement | null {
  const adding = useDialogs((store) => store.adding);
  useCommands([
    {
      id: 'add-outside',
      label: 'Add an outside agent…',
      group: 'Canvas',
      Icon: Globe,
      words: 'a2a url other team',
      run: () => showAdding({ what: 'agent' }),
    },
    {
      id: 'publish',
      label: 'Publish over A2A…',
      group: 'Team',
      Icon: RadioTower,
      words: 'access key serve',
      run: () => showTeamSection('Publish over A2A'),
    },
    {
      id: 'payments',
      label: 'Set up payments…',
      group: 'Team',
      Icon: Coins,
      words: 'wallet budget x402 facilitator',
      run: () => showTeamSection('Payments'),
    },
  ]);
  return adding ? <AddDialog {...adding} /> : null;
}
