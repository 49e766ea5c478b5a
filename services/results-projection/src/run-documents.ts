import type { Collection, Removal } from '@greenroom/backend';
import type { Run } from '@greenroom/contracts';
import {
  CONVERSATIONS,
  INSIGHTS,
  RUNS,
  SCENARIO_RESULTS,
  SECOND_OPINIONS,
  SUITE_RUNS,
  suiteRunKey,
} from './collections.ts';
import type { ReadModels } from './generations/read-models.ts';

type RunIdentity = Pick<Run, 'id' | 'suiteId' | 'number'>;
type Selection = [collection: Collection<{ runId?: string }>, which: Removal<{ runId?: string }>];

const COPIED_AT_ONCE = 500;

/** Where a run's documents are. Its own row comes last, since that is the checkpoint for the others. */
async function documentsOf(models: ReadModels, run: RunIdentity): Promise<Selection[]> {
  const { id: runId, suiteId } = run;
  // A run that was opened from an export may have the suite and number of one from this installation.
  const numbered = await models.get(SUITE_RUNS, suiteRunKey(run));
  const selections: [string, Selection[1]][] = [
    [CONVERSATIONS, { prefix: `${runId}/` }],
    [SECOND_OPINIONS, { prefix: `${suiteId}/${runId}.` }],
    [SCENARIO_RESULTS, { prefix: `${suiteId}/`, where: { runId } }],
    [INSIGHTS, { key: runId }],
  ];
  if (numbered?.value.run.id === runId) selections.push([SUITE_RUNS, { key: numbered.key }]);
  return [...selections, [RUNS as string, { key: runId }]];
}

export async function removeRun(models: ReadModels, run: RunIdentity): Promise<void> {
  const selections = await documentsOf(models, run);
  await Promise.all(selections.map(([collection, which]) => models.remove(collection, which)));
  await models.removeOverview(run.id);
}

/** Copies a run's documents to another generation, all or `only` one collection's. Later versions there are kept. */
export async function copyRun(from: ReadModels, to: ReadModels, run: RunIdentity, only?: string): Promise<void> {
  for (const [collection, which] of await documentsOf(from, run)) {
    if (only && collection !== only) continue;
    // These keys have a fixed length, so as a prefix one matches only itself.
    const query = { ...('key' in which ? { prefix: which.key } : which), limit: COPIED_AT_ONCE };
    for (let page = await from.list(collection, query); page.length;) {
      await Promise.all(page.map((document) => to.put(collection, document)));
      page = await from.list(collection, { ...query, after: page.at(-1)?.key });
    }
  }
}
