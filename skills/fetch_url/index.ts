import { defineSkill } from 'muster/skill';
import { joinSections, remarksOn } from '../../src-main/documents/as-text';
import { readDocument } from '../../src-main/documents/read';
import { retryWhileBusy } from '../shared/busy';
import { CONTACT_SETTING, userAgent, withinSeconds } from '../shared/http';
import { remarked } from '../shared/read';
import { PAGE_PARAMETER, PAGE_SETTING, pageOf } from '../shared/text';
import { addressOf } from './address';

export default defineSkill<{ url: string; page?: number }>({
  name: 'fetch_url',
  description: 'Read the text of a web page.',
  parameters: {
    type: 'object',
    properties: { url: { type: 'string' }, ...PAGE_PARAMETER },
    required: ['url'],
  },
  effect: 'read',
  settings: {
    allow_private: { type: 'boolean', default: false, description: 'Allow all private and local addresses.' },
    allowed_hosts: {
      type: 'string',
      description: 'Private hosts to allow, such as: wiki.lan, localhost:3000',
    },
    only_allowed_hosts: {
      type: 'boolean',
      default: false,
      description: 'Refuse every other host, public ones too.',
    },
    timeout_seconds: { type: 'number', default: 30, description: 'A download is given up after this long.' },
    ...CONTACT_SETTING,
    ...PAGE_SETTING,
  },
  async execute({ url, page = 1 }, context) {
    const { settings, signal } = context;
    const address = addressOf(url);
    if (!address) throw new Error(`${url} is not a web address.`);
    const only = settings.only_allowed_hosts === true;
    const hosts = settings.allow_private && !only ? '*' : String(settings.allowed_hosts ?? '');
    const { download } = await import('./download');
    const found = await retryWhileBusy(signal, () =>
      withinSeconds(Number(settings.timeout_seconds), signal, `${url} could not be fetched.`, (limited) =>
        download(
          address,
          { userAgent: userAgent(settings.contact), hosts, only, oneHost: settings.one_host === true },
          limited,
        ),
      ),
    );
    const document = await readDocument(found.bytes, url, { contentType: found.contentType, signal });
    // Nearly every web page has pictures, and those that matter are named in its text.
    const lead = await remarked(context, url, document.format === 'html' ? [] : remarksOn(document));
    const text = pageOf(joinSections(document.sections), page, context) || 'The page has no text.';
    return `Source: ${found.url}\n\n${lead}${text}`;
  },
});
