import { z } from 'zod';

/** What `draw_chart` gives, as `chart`. A row is a label, and then a number for each series. */
export const Chart = z.object({
  kind: z.enum(['bar', 'line', 'pie', 'scatter']),
  title: z.string(),
  source: z.string(),
  columns: z.array(z.string()).min(2).max(20),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))).max(1000),
  notes: z.array(z.string()),
});
export type Chart = z.infer<typeof Chart>;
