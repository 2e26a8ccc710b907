import { CheckUp } from '../features/doctor/check-up';
import { McpSetup } from '../features/mcp/mcp-setup';
import { Memory } from '../features/memory/memory';
import { ModelSettingsPane } from '../features/models/model-settings';
import { Ledger } from '../features/other-teams/ledger';
import { General } from '../features/settings/general';
import { Grants } from '../features/settings/grants';
import { Secrets } from '../features/settings/secrets';
import { Storage } from '../features/storage/storage';
import type { Tab } from '../ui/controls/tabs';

export const SETTINGS_TABS: Tab[] = [
  ['general', 'General', General],
  ['models', 'Models', ModelSettingsPane],
  ['grants', 'Permissions', Grants],
  ['memory', 'Memory', Memory],
  ['secrets', 'Secrets', Secrets],
  ['mcp', 'MCP server', McpSetup],
  ['ledger', 'Ledger', Ledger],
  ['storage', 'Storage', Storage],
  ['check-up', 'Check-up', CheckUp],
];
