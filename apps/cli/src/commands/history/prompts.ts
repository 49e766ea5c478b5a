import { once } from 'node:events';
import { exportedRequests } from '@greenroom/audit';
import { printable } from '@greenroom/reports';
import { items, type Greenroom, type Schemas } from '@greenroom/sdk';
import { dim, oneLine } from '../runs/terminal.ts';
import { verifyFile } from './export-file.ts';

type ModelRequest = Schemas['ModelRequest'];

export interface AttemptRequests {
  attemptId: string;
  requests: Iterable<ModelRequest> | AsyncIterable<ModelRequest>;
}

// Lines start with a bar because a CI runner would execute text such as `::error::` that follows only spaces.
const GUTTER = '  │ ';
/** A repeated part this long is replaced by "as in request N". A shorter one is printed again. */
const LONG_PART = 400;

export const requestsOnServer = (client: Greenroom, attemptId: string): AttemptRequests => ({
  attemptId,
  requests: items((cursor) =>
    client.GET('/v1/attempts/{attemptId}/model-requests', { params: { path: { attemptId }, query: { cursor } } }),
  ),
});

/** The requests of one conversation's attempts, from an export of any size that verifies. */
export const requestsInExport = (file: string, index: number): Promise<AttemptRequests[]> =>
  exportedRequests(index, (onEvent) => verifyFile(file, { onEvent }));

export async function printPrompts(attempts: AttemptRequests[], { raw }: { raw?: boolean }): Promise<void> {
  if (!attempts.length && !raw) await print('Not run.');
  for (const attempt of attempts) {
    for await (const text of raw ? rawLines(attempt) : readableLines(attempt)) await print(text);
  }
}

/** Waits for a slow reader, since a long conversation's requests can be far larger than its transcript. */
async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}

/** JSON Lines. Control characters are written as `\u` escapes, which are safe in a terminal and parse back the same. */
async function* rawLines({ attemptId, requests }: AttemptRequests): AsyncGenerator<string> {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for await (const { parts: _parts, ...request } of requests)
    yield JSON.stringify({ attemptId, ...request }).replace(/\p{Cc}|\p{Bidi_Control}/gu, escape);
}

async function* readableLines({ attemptId, requests }: AttemptRequests): AsyncGenerator<string> {
  yield `Attempt ${attemptId}`;
  /** For each purpose, the long parts of its last request, with the request in which each was printed. */
  const printed = new Map<string, Map<string, number>>();
  for await (const request of requests) {
    const { number, purpose, body, parts } = request;
    const [before, now] = [printed.get(purpose), new Map<string, number>()];
    printed.set(purpose, now);
    yield `\n${headline(request)}`;
    if (body === undefined) yield '  It was too large to keep.';
    for (const { heading, text } of parts) {
      const earlier = before?.get(text);
      if (text.length >= LONG_PART) now.set(text, earlier ?? number);
      yield `  ${dim(`[${oneLine(heading)}]`)}${earlier ? dim(` as in request ${earlier}`) : partText(text)}`;
    }
  }
  if (!printed.size) yield 'No request to a model is recorded.';
}

const partText = (text: string): string =>
  text.length < 60 && !text.includes('\n')
    ? ` ${printable(text)}`
    : `\n${printable(text)}`.replaceAll('\n', `\n${GUTTER}`);

function headline({ number, purpose, step, evaluation, status, model, requestId }: ModelRequest): string {
  const facts = [
    purpose,
    step && `for step ${step}`,
    evaluation && `for evaluation ${evaluation}`,
    status ? `HTTP ${status}` : 'no answer',
    model && `answered by ${model}`,
    requestId && `request id ${requestId}`,
  ];
  return oneLine(`Request ${number}: ${facts.filter(Boolean).join(', ')}`, 600);
}
