// The list of features. Each can use only the parts that its own `Parts` type names.
import type { Api } from '../../protocol/api';
import type { Core } from '../core';
import type { Feature } from '../feature';
import { Maintenance } from '../maintenance';
import { agentsMd } from './agents-md';
import { attachments } from './attachments';
import { batches } from './batches';
import { changes } from './changes';
import { chats } from './chats';
import { checks } from './checks';
import { codingAgents } from './coding-agents';
import { debugging } from './debugger';
import { describing } from './describe';
import { discovery } from './discovery';
import { doctor } from './doctor';
import { importExport } from './import-export';
import { otherTeams } from './other-teams';
import { files } from './files';
import { forks } from './forks';
import { httpApi } from './http-api';
import { improve } from './improve';
import { mcpServer } from './mcp-server';
import { memory } from './memory';
import { models } from './models';
import { modes } from './modes';
import { origins } from './origins';
import { ownCopies } from './own-copies';
import { payments } from './payments';
import { plans } from './plans';
import { privacy } from './privacy';
import { remoteAgents } from './remote-agents';
import { searchIndex } from './search-index';
import { secrets } from './secrets';
import { shellCommands } from './shell-commands';
import { signIns } from './sign-ins';
import { skills } from './skills';
import { askFolder } from './ask-folder';
import { storage } from './storage';
import { subteams } from './subteams';
import { teamwork } from './teamwork';
import { timeline } from './timeline';
import { traceFiles } from './trace-files';
import { triggers } from './triggers';
import { waits } from './waits';

interface Parts extends Core {
  /** The engine's own commands, as any host has them. */
  api: Api;
  maintenance: Maintenance;
  /** Filled once all are made. */
  features: Feature[];
}

export function createFeatures(parts: Parts) {
  const { copies, ...withChanges } = changes(parts);
  const { folders, ...withAttachments } = attachments({ ...parts, copies });
  const { skillFolders, ...withSkills } = skills(parts);
  const { selling, ...withPayments } = payments(parts);
  const { publicListings, ...withOtherTeams } = otherTeams({ ...parts, selling });
  // Hooks are called in this order, so `origins`, whose marks the others read, and those that may refuse come first.
  return [
    origins(),
    remoteAgents(parts),
    withOtherTeams,
    privacy(parts),
    withChanges,
    withAttachments,
    withSkills,
    agentsMd(parts),
    askFolder(parts),
    batches(parts),
    chats(parts),
    checks({ ...parts, copies }),
    codingAgents(parts),
    debugging(parts),
    describing(parts),
    discovery({ ...parts, publicListings }),
    doctor({ ...parts, skillFolders }),
    importExport(parts),
    files(parts),
    forks({ ...parts, copies, attachments: folders }),
    httpApi(parts),
    improve({ ...parts, copies }),
    mcpServer(parts),
    memory(parts),
    models(parts),
    modes(parts),
    ownCopies(parts),
    withPayments,
    plans(),
    searchIndex(parts),
    secrets({ ...parts, skillsChanged: () => skillFolders.touch() }),
    shellCommands(parts),
    signIns({ ...parts, skillsChanged: () => skillFolders.touch() }),
    storage(parts),
    subteams(parts),
    teamwork(),
    timeline(parts),
    traceFiles(parts),
    triggers(parts),
    waits(parts),
  ] as const;
}
