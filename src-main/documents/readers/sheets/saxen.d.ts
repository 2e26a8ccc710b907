// The part of saxen that is used. The package has no types.
declare module 'saxen' {
  export function decode(text: string): string;

  export class Parser {
    /** Values of attributes, and texts, come with their entities undecoded. */
    on(
      event: 'openTag',
      listener: (name: string, attributes: () => Record<string, string | undefined>) => void,
    ): this;
    on(event: 'closeTag' | 'text' | 'cdata', listener: (nameOrText: string) => void): this;
    /** Both throw where the XML is malformed. */
    write(chunk: string): this;
    end(): void;
  }
}
