// What goes with one of Muster's own teams: its skills, its checks, and the teams that it uses as nodes.
import { nameOf } from '../../domain/team/agents';
import type { Team } from '../../protocol/team/team';
import { checkFiles, checksPlace } from '../check-files';
import { placeOfSubteam } from '../export/family';
import { parseTeam } from '../parse';
import { copySkills, skillsIn, usedFiles } from '../skill-files';
import { type Files, type Tree, folderOf, subtree, textOf } from '../tree';
import type { Draft } from './draft';

/** From the `skills` folder in `folder`. */
export function usedSkills(
  draft: Draft,
  tree: Tree,
  folder: string,
  { agents }: Pick<Team, 'agents'>,
): Files {
  const skills = skillsIn(tree, folder);
  return copySkills(skills, usedFiles(skills, agents), (note) => draft.note(note));
}

/** `path` is the draft's own file, or where that would lie. Only what is in its folder or below comes along. */
export function takeCompanions(draft: Draft, whole: Tree, path: string): void {
  const tree = subtree(whole, folderOf(path));
  const own = path.slice(folderOf(path).length);
  const checksOf = (place: string): Files => checkFiles(subtree(tree, checksPlace(place)));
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
      members.set(place, team.agents);
      draft.innerPaths.push(folderOf(path) + place);
      draft.innerTeams.set(place, { team, text });
      for (const [name, bytes] of checksOf(place)) draft.inner.set(checksPlace(place) + name, bytes);
      for (const [name, bytes] of usedSkills(draft, tree, folderOf(place), team))
        draft.inner.set(`${folderOf(place)}skills/${name}`, bytes);
    }
  }
}
