import { heldText } from '../../../domain/features/private-text';
import type { RunRules } from '../../runs/rules/settle';

export const rules: RunRules = { atEnd: (state) => ({ private_text: heldText(state) }) };
