import type { SecretList } from '@protocol/api';
import { type Answer, useCall } from '../bridge/use-call';

export function useSecrets(): Answer<SecretList> {
  return useCall('secret.list', {}, ({ type }) => type === 'skills');
}
