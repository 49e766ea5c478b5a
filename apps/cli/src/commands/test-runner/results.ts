import { stripVTControlCharacters } from 'node:util';
import { printable } from '@greenroom/reports';
import { body, items, type Greenroom, type Schemas } from '@greenroom/sdk';
import { counted, decidingAttempt, standsApartFromFault } from '@greenroom/wording';
import { conversationText } from '../runs/conversation-text.ts';
import { noticesOf, oneLine } from '../runs/terminal.ts';
import { withoutHttp } from './function-bridge.ts';
import type { Result } from './protocol.ts';

const SHOWN_CONVERSATIONS = 3;
const PAGE_SIZE = 200;

export interface Ending {
  client: Greenroom;
  run: Schemas['Run'];
  /** Why this process cancelled the run, if it did. */
  cancelled?: string;
  /** The option that `greenroom show` needs in order to find the run, with its leading space. */
  storeOption: string;
  stacksIn: (text: string) => string[];
}

/** Each scenario's result in a finished run. It passes only if all of its conversations did. */
export async function resultsOf(ending: Ending): Promise<Record<string, Result>> {
  const path = { runId: ending.run.id };
  const conversations = await Array.fromAsync(
    items((cursor) =>
      ending.client.GET('/v1/runs/{runId}/conversations', { params: { path, query: { cursor, limit: PAGE_SIZE } } }),
    ),
  );
  const results: [string, Result][] = [];
  for (const [id, all] of Map.groupBy(conversations, ({ scenarioId }) => scenarioId)) {
    const passed = all.every(({ outcome }) => outcome === 'passed');
    results.push([id, passed ? { passed } : { passed, message: await failureText(ending, all) }]);
  }
  return Object.fromEntries(results);
}

async function failureText(ending: Ending, all: Schemas['Conversation'][]): Promise<string> {
  const { client, run, cancelled, storeOption, stacksIn } = ending;
  const failed = all.filter(({ outcome }) => outcome === 'failed');
  const notPassed = [...failed, ...all.filter(({ outcome }) => outcome !== 'failed' && outcome !== 'passed')];
  const reports = await Promise.all(
    notPassed.slice(0, SHOWN_CONVERSATIONS).map(({ index }) => {
      const params = { path: { runId: run.id, index } };
      return body(client.GET('/v1/runs/{runId}/conversations/{index}', { params }));
    }),
  );
  const first = notPassed[0]!;
  const stop = run.stop && (cancelled ?? oneLine(run.stop.message, 1000));
  const faults = reports.flatMap(({ attempts }) => attempts.map(({ fault }) => fault?.message));
  const stacks = stacksIn([...faults, stop].join('\n'));
  const paragraphs = [
    `${failed.length ? 'Not met' : 'Unresolved'}: ${causeOf(first, stop)}`,
    all.length > 1 && `${notPassed.length} of ${counted(all.length, 'conversation')} did not pass.`,
    ...reports.map(conversationText),
    stop && `Stopped early: ${stop}`,
    noticesOf(run).join('\n'),
    `Read it again:  greenroom show ${run.id} ${first.index}${storeOption}`,
    // Last, since Jest takes all that follows a stack's first line for part of it.
    ...stacks.map((stack) => `The agent's function threw:\n${printable(stack.trimEnd())}`),
  ];
  return stripVTControlCharacters(paragraphs.filter(Boolean).join('\n\n'));
}

/** One line, since that is all that a runner's summary shows. */
function causeOf(conversation: Schemas['Conversation'], stop?: string): string {
  const { unmet = [], fault } = decidingAttempt(conversation)?.result ?? {};
  const criterion = unmet.find(({ outcome }) => outcome === conversation.outcome);
  const isOwnCause = criterion && (conversation.outcome === 'failed' || !fault || standsApartFromFault(criterion));
  return oneLine((isOwnCause ? criterion.label : (stop ?? (fault && withoutHttp(fault.message)))) ?? 'see below.', 300);
}
