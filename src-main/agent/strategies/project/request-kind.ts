// What a request wants of a project, where its words leave no doubt.
const FAULT =
  /\b(fix\w*|repair|mend|bug\w*|fail\w*|broke\w*|wrong\w*|incorrect\w*|crash\w*|errors?|should(?:n.t)?|instead|tests?)\b/i;
const CHANGE = /\b(fix|repair|mend|correct|change|make|add|update|implement|replace|refactor|handle)\b/i;
const ASKING =
  /^\W*(what|why|how|where|which|who|when|does|is|are|explain|describe|summari[sz]e|list|show|tell|review)\b/i;
const POLITE_ORDER =
  /\b(can|could|would|will) you (?!(please )?(explain|describe|summari[sz]e|list|show|tell|review))/i;
const CHORE =
  /^\W*(please\W+)?(rename|move|delete|create|run|install|commit|write|document|add (a |some )?tests?)\b/i;

export const speaksOfFault = (request: string): boolean => FAULT.test(request);

/** A `chore` is work on files or with commands, and not inside a function. A `statement` most often reports a fault. */
export function kindOf(request: string): 'change' | 'question' | 'chore' | 'statement' | undefined {
  const sentences = request.split(/(?<=[.!?])\s+|\n+/);
  const orders = sentences.filter((sentence) => !ASKING.test(sentence)).join(' ');
  if (CHORE.test(request) && !/\b(fix|repair|mend)\b/i.test(orders)) return 'chore';
  if (CHANGE.test(orders)) return 'change';
  if (ASKING.test(request)) return 'question';
  if (request.includes('?') && !POLITE_ORDER.test(request)) return undefined;
  return 'statement';
}
