// A payment is a row of the journal, synced before anything is signed or settled, and a run's events only report it. A
// stand-in pays in a step of its own, and the engine checks, asks and signs. The nonce derives from the run and the
// task, and a token honours a nonce once, so that step is simply repeated after a kill.
//
// A seller's task is a quote until its payment is verified, and only then a run. One authorization can be in one row
// only, since a facilitator would verify it for any number of tasks. A facilitator's refusal to settle decides nothing,
// because an earlier try may be on its way into a block.
import { type Feature, type Prefixed, withParts } from '../../feature';
import { buyingCalls } from './buying';
import { paymentCommands } from './commands';
import type { Parts } from './parts';
import { Reconciler } from './reconciler';
import { awaitsSettlement } from './rules';
import { Selling } from './selling';
import { concealWallet } from './wallet-key';

/** Paying agents outside a team, and being paid by callers, with x402. */
export function payments(parts: Parts) {
  const reconciler = new Reconciler(parts);
  const feature: Feature<Prefixed<'payments'>> = {
    commands: withParts({ ...parts, reconciler }, paymentCommands),
    calls: buyingCalls(parts, reconciler),
    // This is asked before anything of a run is stored, also of a fork's or a resumed one.
    skillSetup(_, { team }) {
      concealWallet(parts.secrets, team.payments);
      return team.payments?.wallet ? { isolated: true } : {};
    },
    committed({ id, state }, events) {
      if (!state.start.visit) return;
      if (events.some(({ type }) => type === 'run_started' || type === 'run_resumed')) reconciler.tellRun(id);
      if (state.finished || awaitsSettlement(state)) reconciler.advanceSoon(id);
    },
    closing: () => reconciler.close(),
  };
  return { ...feature, selling: new Selling(parts, reconciler) };
}
