// How often a search has the right passage among its first five, for the questions in evals/search.
//
// `HALF=held-out` takes the questions that are set aside. It downloads MiniLM, unless `MUSTER_EMBEDDER` names its file.
// The docs' figures are from a Q8_0 file that was converted from the makers' weights, and not from the one that Muster
// downloads.
import { expect, test } from 'vitest';
import { FILES, FOLDER, QUESTIONS } from '../evals/search/folder';
import { folderTeam } from './folder-team';

const half = process.env.HALF ?? 'tuning';

test(`the ${half} questions, by words alone and with meaning`, async () => {
  const team = await folderTeam(FILES);
  const own = QUESTIONS.filter((one) => one.half === half);
  // Meaning must not cost the searches that words alone get right.
  const literal = Object.entries(FOLDER).map(([path, sections]) => {
    const [heading, text] = sections.at(-1)!;
    return { path, heading, question: text.split(' ').slice(-4).join(' ') };
  });

  async function score(label: string, questions: typeof literal): Promise<string> {
    const ranks: number[] = [];
    for (const { path, heading, question } of questions)
      ranks.push((await team.search(question)).sources.indexOf(`[${path}, ${heading}]`) + 1);
    const missed = questions.filter((_, at) => ranks[at] === 0).map(({ question }) => question);
    const first = ranks.filter((rank) => rank === 1).length;
    const misses = missed.length > 0 && missed.length < 10 ? ` Missed: ${missed.join(' | ')}` : '';
    return `${label}: ${ranks.length - missed.length} of ${ranks.length} in the first five, ${first} first.${misses}`;
  }

  const lines = [await score('Words alone', own)];
  await team.addEmbedder();
  await team.index();
  lines.push(
    await score('Words and meaning', own),
    await score('The same, for a passage’s own words', literal),
  );
  console.log(lines.join('\n'));
});

test('with no setting, the same model finds an agent by meaning', async () => {
  const team = await folderTeam({}, [
    { id: 'linguist', description: 'Translates text into French and German.' },
    { id: 'chef', description: 'Writes recipes.' },
  ]);
  await team.addEmbedder();
  await Promise.all(['linguist', 'chef'].map(team.pidOf));
  const found = await team.api.call('registry.search', {
    team_path: team.path,
    capability_name: 'cooking dinner',
  });
  expect([found.method, found.agents[0]?.agent_id]).toEqual(['semantic', 'chef']);
});
