// The app loads its engine at the first command. This one goes before the rest of the page's code, so that the two load
// side by side. The first read of the storage needs the thread that the engine will block, so it goes first of all.
if (window.muster) {
  localStorage.key(0);
  void window.muster.invoke('app.info', {});
}
