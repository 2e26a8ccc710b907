import { defineSkill } from 'muster/skill';
import { CONTACT_SETTING } from '../shared/http';

export default defineSkill<{ query: string }>({
  name: 'web_search',
  description: 'Search the web. Gives the title, address and a snippet of each result.',
  parameters: {
    type: 'object',
    properties: { query: { type: 'string', minLength: 1, maxLength: 1000, description: 'A few keywords' } },
    required: ['query'],
  },
  effect: 'read',
  settings: {
    provider: {
      type: 'string',
      default: 'wikipedia',
      options: ['wikipedia', 'searxng', 'tavily', 'serper', 'brave'],
      description: 'The search service. Wikipedia needs no key.',
    },
    api_key: { type: 'string', secret: true, description: 'The key for Tavily, Serper or Brave.' },
    base_url: {
      type: 'string',
      description: 'Your SearXNG, or another Wikipedia such as https://de.wikipedia.org',
    },
    max_results: { type: 'number', default: 5, description: 'Results for each search, at most 20.' },
    ...CONTACT_SETTING,
  },
  async execute({ query }, context) {
    const { search } = await import('./search');
    return { provider: context.settings.provider, ...(await search(query, context)) };
  },
});
