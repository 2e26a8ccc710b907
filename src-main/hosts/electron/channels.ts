/** The IPC channels between the main process and the preload script. */
export const CHANNEL = {
  invoke: 'muster:invoke',
  notice: 'muster:notice',
  noticeTaken: 'muster:notice-taken',
  chooseFolder: 'muster:choose-folder',
  menus: 'muster:menus',
  menuChosen: 'muster:menu-chosen',
  notify: 'muster:notify',
  bundleWaiting: 'muster:bundle-waiting',
  takeBundle: 'muster:take-bundle',
  placeWaiting: 'muster:place-waiting',
  takePlace: 'muster:take-place',
  closing: 'muster:closing',
  flushed: 'muster:flushed',
} as const;
