import { expect, test } from 'vitest';
import { Secrets } from '../../agents/secrets';
import { placeOfModel } from './model-place';

test.each([
  [{ provider: 'embedded' }, undefined],
  [{ provider: 'ollama', base_url: ':11434' }, undefined],
  [{ provider: 'openai', base_url: 'http://[::1]:1234/v1' }, undefined],
  [{ provider: 'ollama', base_url: 'box.lan' }, 'box.lan'],
  [{ provider: 'ollama', base_url: 'localhost', pool: ['', 'box.lan'] }, 'box.lan'],
  [{ provider: 'ollama', base_url: 'localhost', name: 'gpt-oss:120b-cloud' }, "Ollama's cloud"],
  [{ provider: 'openai', base_url: 'localhost.example.com' }, 'localhost.example.com'],
  [{ provider: 'openai', base_url: '${env:MUSTER_UNSET}' }, '${env:MUSTER_UNSET}'],
  [{ provider: 'google', base_url: 'http://127.0.0.1:4000' }, 'Google'],
])('%j runs at %s', (model, place) => {
  expect(placeOfModel(new Secrets(undefined), {}, { model }, { id: 'a' })).toBe(place);
});
