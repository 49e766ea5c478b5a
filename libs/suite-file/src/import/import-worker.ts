// The thread on which a server converts the files of one request.
import { parentPort, workerData } from 'node:worker_threads';
import type { ConversationImport, SuiteImport, ToolImport } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { sentFiles } from './files.ts';
import { importSuite, importTools } from './import-file.ts';
import { readRecordings } from './logs/recordings.ts';

const namesOf = ({ files }: ToolImport) => files.map(({ name }) => name);

const JOBS = {
  suite({ files, tools = [], instructions, attachments = [], ...options }: SuiteImport) {
    const sent = sentFiles([...attachments, ...tools, ...(instructions ? [instructions] : []), ...files]);
    const named = { tools: namesOf({ files: tools }), instructions: instructions?.name };
    return importSuite(namesOf({ files }), { ...options, ...named }, sent);
  },
  tools: (request: ToolImport) =>
    importTools(namesOf(request), sentFiles([...(request.attachments ?? []), ...request.files])),
  conversations: (request: ConversationImport) => readRecordings(namesOf(request), request, sentFiles(request.files)),
};

export type Jobs = typeof JOBS;

const { job, request } = workerData as { job: keyof Jobs; request: SuiteImport & ConversationImport };
try {
  parentPort!.postMessage({ result: await JOBS[job](request) });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  parentPort!.postMessage({ refusal: { code: error.code, message: error.message } });
}
