import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { body, runEvents } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const scenarios = ['Steady', 'Flaky', 'Broken'].map((name) => ({
  name,
  script: [name],
  criteria: [{ says: 'refund' }],
}));

describe.each(MODES)('insights, %s', (mode) => {
  const greenroom = useInstallation(mode);

  it('says what needs attention, what is flaky, and how each scenario has done', async () => {
    let flakyCalls = 0;
    standIn.answer('agent', ({ last }) =>
      last.content === 'Steady' || (last.content === 'Flaky' && flakyCalls++ % 2) ? 'A refund.' : 'No.',
    );
    const { client } = await greenroom.serve();
    const { runId, suiteId } = (await greenroom.run<Report>(standIn.suite({ scenarios }), '--repeat', '2')).report;

    expect(await body(client.GET('/v1/runs/{runId}/insights', { params: { path: { runId } } }))).toMatchObject({
      needsAttention: [{ label: expect.stringContaining('refund'), failed: 3, unresolved: 0 }],
      recommendations: [{ count: 3 }],
      reliability: [
        { k: 1, chance: 0.5 },
        { k: 2, chance: 1 / 3 },
      ],
      flaky: [{ scenarioId: 'flaky' }],
    });

    standIn.answer('agent', () => 'A refund.');
    const params = { path: { suiteId } };
    for (let again = 0; again < 10; again++) {
      const { id } = await body(client.POST('/v1/suites/{suiteId}/runs', { params, body: { scenarios: ['broken'] } }));
      await Array.fromAsync(runEvents(client, id));
    }
    const { items } = await body(
      client.POST('/v1/suites/{suiteId}/trends', { params, body: { scenarios: ['flaky', 'broken'] } }),
    );
    expect(items[0]?.results).toMatchObject([{ runNumber: 1, accuracy: 0.5 }]);
    expect(items[1]?.results.map(({ runNumber, accuracy }) => [runNumber, accuracy])).toEqual(
      Array.from({ length: 10 }, (_, i) => [11 - i, 1]),
    );
  });
});
