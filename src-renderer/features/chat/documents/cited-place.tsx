import type { ReactElement } from 'react';
import { type CitationInText, labelOf } from '@domain/citations/syntax';
import type { CitedPlace as Place } from '@protocol/views/search-index';
import { useCall } from '../../../bridge/use-call';
import { Sheet } from '../../../ui/overlays/sheet';
import { Callout, Pending } from '../../../ui/states';
import { Markdown } from '../../../ui/text/markdown';

const CLAIM_CHARS = 2000;
const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'start' });

function Passages({ place: { passages, cited, verbatim, is_part } }: { place: Place }): ReactElement {
  return (
    <div
      className="pane-body cited-document stack"
      tabIndex={0}
      role="document"
      aria-label="The document’s text"
    >
      {passages.map(({ place, text }, at) => (
        <section key={at} ref={at === cited ? reveal : undefined} aria-current={at === cited && 'location'}>
          {place && place !== passages[at - 1]?.place && <h3>{place}</h3>}
          {verbatim ? <p className="plain-text">{text}</p> : <Markdown text={text} />}
        </section>
      ))}
      {is_part && <p className="faint">This is only a part of the document.</p>}
    </div>
  );
}

interface Props {
  runId: string;
  citation: CitationInText;
  onClose: () => void;
}

/** A document's text, open at the passage that a citation means. */
export function CitedPlace({ runId, citation, onClose }: Props): ReactElement {
  const { path, place, claim, unsupported } = citation;
  const { value, problem } = useCall('index.cited', {
    run_id: runId,
    path,
    place,
    claim: claim.slice(-CLAIM_CHARS),
  });
  const doubt =
    (value && value.cited === undefined && place && `The file has no “${place}” now.`) ||
    (unsupported && 'No passage that was found supports this citation.');
  return (
    <Sheet
      title={labelOf(citation)}
      tools={<span className="faint clip">Its text, as it is now</span>}
      onClose={onClose}
    >
      {doubt && (
        <div className="cited-doubt">
          <Callout tone="amber" message={doubt} hint={claim} />
        </div>
      )}
      {value ? <Passages place={value} /> : <Pending problem={problem} />}
    </Sheet>
  );
}
