/** A passage of this length that comes this often, word for word, is no longer writing. */
const PASSAGE_CHARS = 160;
const MOST_TIMES = 4;
/** Only the latest text is searched, so that each piece costs the same. */
const WATCHED_CHARS = 6000;

/** Notices a model that writes the same passage again and again. A small one can go on so until its context is full. */
export class RepetitionWatch {
  private text = '';

  /** Whether the text, with this piece, has begun to go in circles. */
  add(piece: string): boolean {
    this.text = (this.text + piece).slice(-WATCHED_CHARS);
    return (
      this.text.length >= PASSAGE_CHARS &&
      this.text.split(this.text.slice(-PASSAGE_CHARS)).length > MOST_TIMES
    );
  }
}
