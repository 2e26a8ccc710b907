export { Chain } from './chain';
export { Facilitator } from './facilitator';
export { readPayment, readRequired } from './messages';
export { Wallet } from './wallet';
