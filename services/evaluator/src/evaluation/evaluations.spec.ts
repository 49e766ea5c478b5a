import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { openEmbedded, type EmbeddedBackend } from '@greenroom/backend-embedded';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { Evaluations } from './evaluations.ts';

describe('Evaluations', () => {
  let dataDir: string;
  let backend: EmbeddedBackend;
  let decisions: number;

  beforeEach(async () => {
    dataDir = tempFolder();
    backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure: (error) => expect(error).toBeUndefined() });
    decisions = 0;
  });

  afterEach(async () => {
    await backend.close();
    await removeFolder(dataDir);
  });

  const extend = (replica: Evaluations, causation: string) =>
    replica.extend({ tenant: 't', actor: 'evaluator', causation }, 'r.0.1', async ({ length }) => {
      decisions++;
      return [{ type: 'VerdictReviewed', data: { criterionId: 'c', outcome: 'failed', note: `after ${length}` } }];
    });

  it('pays for one decision, however often its cause is delivered', async () => {
    const replica = new Evaluations(backend.log);
    await Promise.all([extend(replica, 'ended'), extend(replica, 'ended')]);
    expect(await extend(new Evaluations(backend.log), 'ended')).toHaveLength(1);
    expect(decisions).toBe(1);
  });

  it('records each cause once when replicas race, each on top of the last', async () => {
    await Promise.all(['a', 'a', 'b'].map((cause) => extend(new Evaluations(backend.log), cause)));
    const history = await extend(new Evaluations(backend.log), 'a');
    expect(history.map(({ causation }) => causation).sort()).toEqual(['a', 'b']);
    expect(history.map(({ data }) => data)).toMatchObject([{ note: 'after 0' }, { note: 'after 1' }]);
  });
});
