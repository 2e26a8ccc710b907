// An answer whose citations open the places that they name.
import { FileText, TriangleAlert } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { type CitationInText, citationsIn, labelOf, replaceCitations } from '@domain/citations/syntax';
import { toned } from '../../../ui/looks/tone';
import { AnchorContext } from '../../../ui/text/anchors';
import { Markdown } from '../../../ui/text/markdown';
import { CitedPlace } from './cited-place';
import './documents.css';

function Chip({ citation, onOpen }: { citation: CitationInText; onOpen: () => void }): ReactElement {
  const { unsupported } = citation;
  const label = labelOf(citation);
  return (
    <button
      type="button"
      className="chip citation"
      style={toned(unsupported ? 'amber' : 'indigo')}
      title={unsupported ? `${label}: no passage that was found supports this` : `Open ${label}`}
      onClick={onOpen}
    >
      {unsupported ? <TriangleAlert /> : <FileText />}
      <span className="clip">{unsupported ? `Unsupported: ${label}` : label}</span>
    </button>
  );
}

interface CitedAnswerProps {
  runId: string;
  text: string;
  growing?: boolean;
}

export function CitedAnswer({ runId, text, growing }: CitedAnswerProps): ReactElement {
  const [opened, setOpened] = useState<CitationInText>();
  const [linked, chipAt] = useMemo(() => {
    const citations = citationsIn(text);
    const chip = (anchor: string): ReactElement | undefined => {
      const citation = citations[Number(/^source-(\d+)$/.exec(anchor)?.[1])];
      return citation && <Chip citation={citation} onOpen={() => setOpened(citation)} />;
    };
    // Right after an exclamation mark, a link would be a picture.
    return [replaceCitations(text, (_, at) => `\u2060[source](#source-${at})`), chip] as const;
  }, [text]);
  return (
    <>
      <AnchorContext value={chipAt}>
        <Markdown text={linked} growing={growing} />
      </AnchorContext>
      {opened && <CitedPlace runId={runId} citation={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
