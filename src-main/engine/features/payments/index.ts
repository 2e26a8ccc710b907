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
