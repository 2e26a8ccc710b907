import type { TeamSketch } from '../team-builder';
import { type TestNetwork, coins } from './network';

/** A team whose public agent `notary` costs 0.25 a task. */
export const sellerTeam = ({ settings, facilitator }: TestNetwork, payment_address: string): TeamSketch => ({
  name: 'Office',
  payments: { ...settings, facilitator: facilitator.url },
  agents: [
    {
      id: 'notary',
      name: 'Notary',
      public: true,
      description: 'Certifies deeds.',
      price: coins(0.25),
      payment_address,
    },
  ],
});

/** Its key is in the variable `WALLET`. */
export const buyerTeam = ({ settings }: TestNetwork, more: Partial<TeamSketch> = {}): TeamSketch => ({
  name: 'Deals',
  payments: { ...settings, wallet: '${env:WALLET}' },
  spending_limit: coins(1),
  agents: [{ id: 'pm', abilities: ['other_teams'] }],
  ...more,
});
