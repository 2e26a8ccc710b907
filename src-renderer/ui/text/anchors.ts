import { type ReactElement, createContext } from 'react';

/** Gives what stands in the place of a link to `#anchor`. */
export const AnchorContext = createContext<((anchor: string) => ReactElement | undefined) | undefined>(
  undefined,
);
