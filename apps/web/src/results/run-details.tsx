import { agentVersion, capitalised, costOf, counted, ESTIMATED_USAGE, joined, judgesOf } from '@greenroom/wording';
import type { Run } from '../api/runs.ts';
import { dateTime, tokens } from '../ui/format.ts';
import { Panel } from '../ui/panel.tsx';
import { Value } from '../ui/value.tsx';

// Some agents report no usage, which is not the same as using none.
const reported = (usage: Run['spend']['usage']) =>
  Object.values(usage).some(({ input, output }) => input + output) ? tokens(usage) : 'no tokens reported';

export function RunDetails({ run }: { run: Run }) {
  const byRole = Object.entries(run.spend.usage).map(([role, used]) => [
    `${capitalised(role)} usage`,
    joined(counted(used.calls, 'call'), reported({ agent: used }), used.estimated && ESTIMATED_USAGE),
  ]);
  const details = [
    ['Started', `${dateTime(run.startedAt)} by ${run.startedBy}`],
    ['Dates count from', run.day],
    ['Agent', run.versions.map(({ name, number, revision }) => agentVersion(name, number, revision)).join(' and ')],
    ['Customer model', run.customerModel],
    ['Judge model', judgesOf(run)],
    ...byRole,
    ['Total', byRole.length && capitalised(joined(reported(run.spend.usage), `cost ${costOf(run.spend)}`))],
    ['Signed by', run.signer],
    ['Labels', Object.keys(run.labels).length && run.labels],
  ];
  return (
    <Panel title="Details">
      <Value value={Object.fromEntries(details.filter(([, value]) => value))} />
    </Panel>
  );
}
