// The answer of an agent that has an `output` schema.
import { fail } from '../domain/problem';
import { isRecord } from '../domain/record';
import { MOST_SENT_BACK } from '../domain/run/output';
import { readOutput, withType } from '../models/arguments/output';
import type { JsonSchema } from '../protocol/team/model';
import { capabilitiesOf } from './model/capabilities';
import type { Answer, Strategy, TaskParts } from './strategies/strategy';

/** Hosted services hold a reply only to objects that allow no further fields. */
function closed(schema: JsonSchema): JsonSchema {
  const text = JSON.stringify(schema);
  if (text.includes('"allOf"')) return schema;
  return JSON.parse(text, (_, part: unknown) =>
    isRecord(part) && part.type === 'object' && isRecord(part.properties) && !part.anyOf && !part.oneOf
      ? { additionalProperties: false, ...part }
      : part,
  ) as JsonSchema;
}

/**
 * A `draft` that fits is the answer. Otherwise the model is asked under the schema, with no tools: few servers take
 * both at once. Not every server holds it to all of the schema, so each reply is checked.
 */
export async function typedAnswer(
  { connection, conversation }: TaskParts,
  strategy: Strategy,
  wanted: JsonSchema,
  draft?: Answer,
): Promise<unknown> {
  const { transcript } = conversation;
  const schema = withType(wanted);
  const drafted = draft && !draft.cutShort && readOutput(draft.text, schema);
  if (drafted && 'value' in drafted) return drafted.value;
  let aside = transcript.entries.length > 0 ? '[Give your answer now, as JSON alone.]' : undefined;
  for (let sentBack = 0; ; sentBack++) {
    const isAnswered = connection.recorded(conversation.nextId)?.outcome?.kind === 'reply';
    const model = isAnswered ? undefined : await capabilitiesOf(connection);
    const { text, reply } = await conversation.ask({
      frame: () => strategy.frame(aside),
      format: model?.hosted ? closed(schema) : schema,
      temperature: model?.small ? 0 : undefined,
    });
    transcript.said(text);
    const reading = reply.cut_short ? { faults: 'It stopped at the token limit' } : readOutput(text, schema);
    if ('value' in reading) return reading.value;
    if (sentBack === MOST_SENT_BACK)
      fail(
        'output_invalid',
        `The reply does not fit the agent's output after ${sentBack + 1} tries. ${reading.faults}.`,
        {
          retryable: true,
          hint: 'Simplify its output, describe the fields, or choose another model.',
        },
      );
    transcript.note(`Your answer does not fit. ${reading.faults}. Give all of it again, as JSON alone.`);
    aside = undefined;
  }
}
