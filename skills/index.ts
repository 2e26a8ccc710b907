import type { Skill } from 'muster/skill';
import answerFromFolder from './answer_from_folder';
import deleteFile from './delete_file';
import digestFiles from './digest_files';
import drawChart from './draw_chart';
import editFile from './edit_file';
import fetchUrl from './fetch_url';
import findPassages from './find_passages';
import listFiles from './list_files';
import moveFile from './move_file';
import queryTable from './query_table';
import quotePassage from './quote_passage';
import readDocument from './read_document';
import runCommand from './run_command';
import runTest from './run_test';
import searchDocuments from './search_documents';
import searchFiles from './search_files';
import showChanges from './show_changes';
import undoChange from './undo_change';
import webSearch from './web_search';
import writeFile from './write_file';
import writeTests from './write_tests';

/** Each loads its libraries when it is first called, so that listing them is quick. */
export const BUILT_IN: Skill<unknown>[] = [
  webSearch,
  fetchUrl,
  readDocument,
  searchFiles,
  searchDocuments,
  listFiles,
  queryTable,
  drawChart,
  writeFile,
  editFile,
  moveFile,
  deleteFile,
  showChanges,
  undoChange,
  runCommand,
  runTest,
  writeTests,
  findPassages,
  quotePassage,
  answerFromFolder,
  digestFiles,
];
