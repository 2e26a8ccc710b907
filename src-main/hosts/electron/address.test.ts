import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { APP_URL, fileFor, isSameSite, isWebLink } from './address';

const folder = resolve('page');

test('an address of the app stays inside the page’s folder', () => {
  expect(fileFor(APP_URL, folder)).toBe(join(folder, 'index.html'));
  expect(fileFor(`${APP_URL}assets/a.js?v=1`, folder)).toBe(join(folder, 'assets', 'a.js'));
  expect(fileFor(`${APP_URL}%2e%2e/../main/cli.js`, folder)).toBe(join(folder, 'main', 'cli.js'));
  expect(fileFor('muster://other/index.html', folder)).toBeUndefined();
});

test('only the app’s own scheme and host are its site', () => {
  const urls = [`${APP_URL}#x`, 'muster://app.example/', 'http://app/', 'about:blank', ''];
  expect(urls.filter((url) => isSameSite(url, APP_URL))).toEqual([`${APP_URL}#x`]);
});

test('only web links open outside', () => {
  const urls = [
    'https://example.com/',
    'HTTP://example.com',
    'file:///bin/sh',
    'javascript:1',
    'smb://a/b',
    'x',
  ];
  expect(urls.filter(isWebLink)).toEqual(urls.slice(0, 2));
});
