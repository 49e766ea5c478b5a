import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { counted, dim, mark, noticesOf, oneLine, spendOf, tally, titleOf } from './wording.ts';

const SHOWN_PER_OUTCOME = 10;
const SHOWN_CRITERIA = 5;
const NOT_PASSED = ['failed', 'unresolved'] as const;

export async function printSummary(client: Greenroom, run: Schemas['Run']): Promise<void> {
  const shown: Schemas['Conversation'][] = [];
  for (const outcome of NOT_PASSED.filter((one) => run.counts[one])) {
    const params = { path: { runId: run.id }, query: { outcome, limit: SHOWN_PER_OUTCOME } };
    shown.push(...(await body(client.GET('/v1/runs/{runId}/conversations', { params }))).items);
  }
  console.log([summaryOf(run, shown), ...nextSteps(run, shown[0]?.index)].join('\n'));
}

/** What did not pass and why, and the totals. */
export function summaryOf(run: Schemas['Run'], shown: Schemas['Conversation'][]): string {
  const lines = NOT_PASSED.flatMap((outcome) => {
    const items = shown.filter((conversation) => conversation.outcome === outcome);
    const more = run.counts[outcome] - items.length;
    return [
      ...items.flatMap((conversation) => ['', ...explain(conversation)]),
      ...(more > 0 ? ['', dim(`… and ${more} more ${outcome}`)] : []),
    ];
  });
  return [...lines, '', ...totals(run)].join('\n');
}

function explain(conversation: Schemas['Conversation']): string[] {
  const result = conversation.attempts.at(-1)?.result;
  const timedOut = result?.endReason === 'max_turns' ? ' (timed out)' : '';
  const title = `${mark(conversation.outcome)} ${titleOf(conversation)}${timedOut} ${dim(`#${conversation.index}`)}`;
  if (!result) return [title, '    Not run.'];

  const { fault, unmet, analysis } = result;
  // A fault leaves most criteria unresolved for the one reason, which is said once.
  const shown = unmet.filter(({ outcome }) => !fault || outcome === 'failed').slice(0, SHOWN_CRITERIA);
  return [
    title,
    ...(fault ? [`    ${oneLine(`${fault.source}: ${fault.message}`, 400)}`] : []),
    ...shown.flatMap(({ outcome, label, reasoning }) => [
      `    ${mark(outcome)} ${oneLine(label)}`,
      `      ${dim(oneLine(reasoning, 300))}`,
    ]),
    ...(analysis ? [`    Likely cause: ${analysis.cause}. ${oneLine(analysis.recommendation, 300)}`] : []),
  ];
}

function totals(run: Schemas['Run']): string[] {
  const { counts, passedAfterRecovery: recovered, firstOutcome, outcome } = run;
  return [
    `${mark(outcome)} Run ${run.number} of ${oneLine(run.suiteName)}: ${tally(counts)}, of ${counted(run.total, 'conversation')}`,
    recovered && `${counts.passed - recovered} passed first time, ${recovered} after recovery.`,
    outcome && firstOutcome !== outcome && `When it first finished, it was ${firstOutcome}.`,
    run.stop && `Stopped early: ${oneLine(run.stop.message, 400)}`,
    ...noticesOf(run),
    dim(`${spendOf(run.spend)} Run id: ${run.id}`),
  ].filter((line) => typeof line === 'string');
}

function nextSteps({ id, status, counts, kind, signer }: Schemas['Run'], example?: number): string[] {
  if (status === 'running') return ['', `It has not finished. Carry on:  greenroom resume ${id}`];
  if (example === undefined) return [];
  const read = `Read a conversation:  greenroom show ${id} ${example}`;
  if (signer || kind === 'fork') return ['', read];
  return [
    '',
    read,
    counts.failed
      ? 'After a fix:          greenroom run FILE --last-failed'
      : `Try them again:       greenroom retry ${id}`,
  ];
}
