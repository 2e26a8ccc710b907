/** The `events` format's version. A change that an older Muster would misread raises it. */
export const TRACE_VERSION = 2;

export const TRACE_FORMATS = ['hiacp', 'events', 'mermaid', 'otlp', 'html'] as const;
export type TraceFormat = (typeof TRACE_FORMATS)[number];

export const TRACE_FILES: Record<TraceFormat, { ending: string; media_type: string }> = {
  hiacp: { ending: '.hiacp.jsonl', media_type: 'application/jsonl' },
  events: { ending: '.jsonl', media_type: 'application/jsonl' },
  mermaid: { ending: '.mmd', media_type: 'text/vnd.mermaid' },
  otlp: { ending: '.otlp.json', media_type: 'application/json' },
  html: { ending: '.html', media_type: 'text/html' },
};
