// Takes the secrets out of a team that comes in, and out of all that comes with it.
import { isDeepStrictEqual } from 'node:util';
import { SecretNames, namesReferredTo } from '../../domain/secrets/names';
import type { Team } from '../../protocol/team/team';
import { formatOf } from '../file';
import { type TeamFormat, formatTeam } from '../save/format';
import { rewriteTeam } from '../save/rewrite';
import { FoundSecrets } from '../secrets/found-secrets';
import { filesWithoutSecrets, searchFiles } from '../secrets/in-files';
import { withoutSecrets } from '../secrets/in-team';
import type { Files } from '../tree';
import type { Draft } from './draft';

interface Cleared {
  team: Team;
  text: string;
  skills: Files;
  checks: Files;
  inner: Files;
  secrets: FoundSecrets;
}

/** `read` is the draft's own team. */
export async function clearDraft(draft: Draft, read: Team): Promise<Cleared> {
  const written = [{ team: read, text: draft.text }, ...draft.innerTeams.values()];
  const secrets = new FoundSecrets();
  for (const { team } of written) secrets.addWrittenIn(team, 'likely');
  await secrets.search(written);
  for (const files of [draft.skills, draft.checks, draft.inner]) await searchFiles(secrets, files);
  const names = new SecretNames(namesReferredTo(written));

  /** The file keeps its comments, unless one holds a secret. */
  function cleared(
    before: Team,
    text: string | undefined,
    format: TeamFormat,
    place?: string,
  ): { team: Team; text: string } {
    const team = withoutSecrets(before, {
      secrets,
      names,
      level: 'likely',
      note: (note) => draft.note(note, place),
    });
    const kept = text && (isDeepStrictEqual(team, before) ? text : rewriteTeam(text, before, team, format));
    return { team, text: kept && secrets.hideInText(kept) === kept ? kept : formatTeam(team, format) };
  }
  const clean = (files: Files, folder = ''): Files =>
    filesWithoutSecrets(secrets, files, (note) => draft.note(folder + note));

  const own = cleared(read, draft.text, 'yaml');
  const inner: Files = new Map();
  for (const [place, { team, text }] of draft.innerTeams)
    inner.set(place, Buffer.from(cleared(team, text, formatOf(place, text), place).text));
  for (const file of clean(draft.inner)) inner.set(...file);
  return { ...own, skills: clean(draft.skills, 'skills/'), checks: clean(draft.checks), inner, secrets };
}
