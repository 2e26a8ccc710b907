// Where the window was and how it looked, kept from one start to the next.
import { readFileSync } from 'node:fs';
import type { BrowserWindow, NativeTheme, Rectangle } from 'electron';
import { z } from 'zod';
import { writeWholeSync } from '../../disk/write-whole';
import { attempt } from '../../domain/attempt';

const Placement = z.object({
  version: z.literal(1),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  maximised: z.boolean(),
  /** A copy of the setting, because the window opens before the engine does. */
  theme: z.enum(['system', 'light', 'dark']).default('system'),
});
export type Placement = z.infer<typeof Placement>;

const shared = (a: Rectangle, b: Rectangle): number =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

/** Moves and shrinks `bounds` into the screen that shows most of it, or into the first if its own is gone. */
export function onScreen(bounds: Rectangle, screens: Rectangle[]): Rectangle {
  const [area = bounds] = screens.toSorted((a, b) => shared(bounds, b) - shared(bounds, a));
  const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)];
  return {
    x: Math.min(Math.max(bounds.x, area.x), area.x + area.width - width),
    y: Math.min(Math.max(bounds.y, area.y), area.y + area.height - height),
    width,
    height,
  };
}

/** Nothing at a first start, or if the file is damaged: the window then opens at its usual size. */
export function readPlacement(file: string, screens: Rectangle[]): Placement | undefined {
  const placement = attempt(() => Placement.parse(JSON.parse(readFileSync(file, 'utf8'))));
  return placement && { ...placement, bounds: onScreen(placement.bounds, screens) };
}

export function keepPlacement(window: BrowserWindow, look: NativeTheme, file: string): void {
  window.on('close', () => {
    const placement: Placement = {
      version: 1,
      bounds: window.getNormalBounds(),
      maximised: window.isMaximized(),
      theme: look.themeSource,
    };
    try {
      writeWholeSync(file, JSON.stringify(placement));
    } catch (error) {
      // A full disk must not keep the window open.
      console.error(`The window's place was not saved: ${String(error)}`);
    }
  });
}
