// A plain browser for the page that `muster serve` shows: an Electron window with no preload script.
const { app, BrowserWindow } = require('electron');

app.setPath('userData', process.env.BROWSER_PROFILE);
app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 800 }).loadURL(process.env.BROWSER_URL));
