// The app loads its engine at the first command. This one goes before the rest of the page's code, so that the two load
// side by side.
void window.muster?.invoke('app.info', {});
