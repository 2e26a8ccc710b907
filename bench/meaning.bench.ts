// How often a search has the right passage among its first five, for the questions in evals/search.
import { test } from 'vitest';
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
