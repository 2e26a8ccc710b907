import type { CSSProperties } from 'react';

export const TONES = ['indigo', 'blue', 'teal', 'green', 'amber', 'red', 'pink', 'violet', 'slate'] as const;
export type Tone = (typeof TONES)[number];

declare module 'react' {
  interface CSSProperties {
    '--tone'?: string;
  }
}

/** The style that colours an element and what it holds. */
export function toned(tone: Tone | `#${string}`): CSSProperties {
  return { '--tone': tone.startsWith('#') ? tone : `var(--${tone})` };
}
