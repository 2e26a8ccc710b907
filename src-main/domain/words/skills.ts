// Skills by the names that people read.
const TITLES = new Map(
  Object.entries({
    web_search: 'Search the web',
    fetch_url: 'Read a web page',
    read_document: 'Read a file',
    search_files: 'Search in files',
    search_documents: 'Search documents by meaning',
    list_files: 'List files',
    query_table: 'Query a table',
    draw_chart: 'Draw a chart',
    write_file: 'Write a file',
    edit_file: 'Edit a file',
    move_file: 'Move a file',
    delete_file: 'Delete a file',
    undo_change: 'Undo a change',
    run_command: 'Run a command',
    run_test: 'Run the tests',
    quote_passage: 'Quote a passage',
    digest_files: 'Digest new files',
    answer_from_folder: 'Answer from a folder',
  }),
);

/** Any other name is taken apart into its words: `countLetters` and `count_letters` are "Count letters". */
export function titleOfSkill(name: string): string {
  const words = name
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/[_-]+/g, ' ')
    .trim();
  return TITLES.get(name) ?? (words.charAt(0).toUpperCase() + words.slice(1) || name);
}
