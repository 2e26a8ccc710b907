// The engine mends and checks arguments too, and may not import from an agent, so the work is done in `models`.
export { checkArguments } from '../../models/arguments/check';
export { repairArguments } from '../../models/arguments/repair';
