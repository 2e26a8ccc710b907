// What goes with one of Muster's own teams: its skills, its checks, and the teams that it uses as nodes.
import { isDeepStrictEqual } from 'node:util';
import { type Team, nameOf } from '../../protocol/team';
import { checksPlace, copyChecks } from '../check-files';
import { placeOfSubteam } from '../family';
import { formatOf } from '../file';
import { type TeamFormat, formatTeam } from '../format';
import { withoutKeys } from '../keys';
import { parseTeam } from '../parse';
import { rewriteTeam } from '../rewrite';
import { shareable } from '../secrets';
import { copySkills, skillsIn, usedFiles } from '../skill-files';
import { type Files, type Tree, folderOf, subtree, textOf } from '../tree';
import type { Draft } from './draft';

export const SECRET_DROPPED = 'A secret is dropped. A reference, or [secret], stands in its place.';

/** The text of `clean`, which is `read` without its secrets, with the comments of `text` unless one holds a key. */
export function cleanText(text: string | undefined, read: Team, clean: Team, format: TeamFormat): string {
  const kept = text && (isDeepStrictEqual(clean, read) ? text : rewriteTeam(text, read, clean, format));
  return kept && withoutKeys(kept) === kept ? kept : formatTeam(clean, format);
}

/** From the `skills` folder in `folder`. */
export function usedSkills(
  draft: Draft,
  tree: Tree,
  folder: string,
  { agents }: Pick<Team, 'agents'>,
): Files {
  const skills = skillsIn(tree, folder);
  return copySkills(skills, usedFiles(skills, agents), [], (note) => draft.note(note));
}

/** `path` is the draft's own file, or where that would lie. Only what is in its folder or below comes along. */
export function takeCompanions(draft: Draft, whole: Tree, path: string): void {
  const tree = subtree(whole, folderOf(path));
  const own = path.slice(folderOf(path).length);
  const checksOf = (place: string): Files =>
    copyChecks(subtree(tree, checksPlace(place)), [], (note) => draft.note(note));
  for (const file of checksOf(own)) draft.checks.set(...file);

  const members = new Map([[own, draft.agents]]);
  for (const [outer, agents] of members) {
    for (const node of agents) {
      if (!node.team) continue;
      const place = placeOfSubteam(outer, node.team);
      if (place === undefined || !tree.paths.includes(place)) {
        draft.note(`Its team ${node.team} does not come along. Name that team's file again.`, nameOf(node));
        continue;
      }
      if (members.has(place)) continue;
      const text = textOf(tree, place);
      const { team } = parseTeam(text, place);
      const clean = shareable(team);
      if (!isDeepStrictEqual(clean, team)) draft.note(SECRET_DROPPED, place);
      members.set(place, team.agents);
      draft.innerPaths.push(folderOf(path) + place);
      draft.inner.set(place, Buffer.from(cleanText(text, team, clean, formatOf(place, text))));
      for (const [name, bytes] of checksOf(place)) draft.inner.set(checksPlace(place) + name, bytes);
      for (const [name, bytes] of usedSkills(draft, tree, folderOf(place), team))
        draft.inner.set(`${folderOf(place)}skills/${name}`, bytes);
    }
  }
}
