import type { SecretList } from '@protocol/api';
import { type Answer, useCall } from '../bridge/use-call';

export const secretReference = (name: string): string => `\${secret:${name}}`;

export function useSecrets(): Answer<SecretList> {
  return useCall('secret.list', {}, ({ type }) => type === 'skills');
}
