// Loaded into Electron's main process before the app, the same for Muster and for the bare window. It prints the time
// of each stage of a launch. No debugger is attached, as that would add the same long wait to both.
const { app } = require('electron');

const stage = (name) => console.log(`stage ${name} ${Date.now()}`);

/** In the page. Resolves after the frame that shows the team, with a point on the lead. */
async function drawn() {
  const isShown = (node) => getComputedStyle(node).visibility === 'visible';
  const count = (selector) => [...document.querySelectorAll(selector)].filter(isShown).length;
  while (count('.react-flow__node') < 4 || count('.react-flow__edge') < 3) {
    // Muster opens on its home view, where the last team has the focus.
    document.querySelector('.home-entry:focus')?.click();
    await new Promise(requestAnimationFrame);
  }
  await new Promise((resolve) => setTimeout(resolve));
  const lead = document.querySelector('.react-flow__node[data-id="lead"]');
  const { x, y, width, height } = lead.getBoundingClientRect();
  return {
    x: Math.round(x + width / 2),
    y: Math.round(y + height / 4),
    place: lead.firstElementChild.getBoundingClientRect().x,
  };
}

/** In the page. Resolves after the next frame, and says whether that showed the lead elsewhere. */
async function hasLeft(place) {
  await new Promise(requestAnimationFrame);
  // During a drag, Muster moves what is inside a node.
  const moved =
    document.querySelector('.react-flow__node[data-id="lead"] > *').getBoundingClientRect().x !== place;
  await new Promise((resolve) => setTimeout(resolve));
  return moved;
}

/** The button is never let go, so that no launch changes the team's file. */
async function dragLead(contents) {
  const inPage = (work, given) => contents.mainFrame.executeJavaScript(`(${work})(${JSON.stringify(given)})`);
  const { x, y, place } = await inPage(drawn);
  stage('drawn');
  const mouse = (type, by) =>
    contents.sendInputEvent({
      type,
      x: x + by,
      y,
      button: 'left',
      clickCount: 1,
      modifiers: ['leftButtonDown'],
    });
  // Chromium drops input until it has shown a first frame, so the gesture is repeated until it is heard.
  do {
    mouse('mouseDown', 0);
    mouse('mouseMove', 10);
    await inPage(hasLeft, place);
    mouse('mouseMove', 60);
  } while (!(await inPage(hasLeft, place)));
  stage('usable');
}

stage('script');
app.once('ready', () => stage('ready'));
app.once('web-contents-created', (_, contents) => {
  stage('window');
  contents.once('dom-ready', () => {
    stage('page');
    dragLead(contents).catch((error) => {
      console.error(error);
      app.exit(1);
    });
  });
});
process.on('message', () => app.quit());
