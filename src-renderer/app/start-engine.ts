// The app loads its engine at the first command. Sending one before the rest of the page's code runs lets both load at
// once. The first read of localStorage needs the thread that the engine will block, so it comes before that.
if (window.muster) {
  localStorage.key(0);
  void window.muster.invoke('app.info', {});
}
