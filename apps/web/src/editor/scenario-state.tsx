import { useMemo, type ReactNode } from 'react';
import type { Scenario } from '../api/suites.ts';
import { useWorldOutline } from '../api/worlds.ts';
import type { Field } from '../form/field.ts';
import { StateField } from '../form/state-field.tsx';
import { ScenarioState } from '../form/state-picker.tsx';
import { Panel } from '../ui/panel.tsx';

/** Tells the inputs inside it what state the scenario starts from. */
export function WithScenarioState({ scenario, children }: { scenario: Scenario; children: ReactNode }) {
  const { state: patch, toolResponses = {} } = scenario;
  const responses = Object.values(toolResponses).flatMap((rules) =>
    rules.flatMap((rule) => [rule, ...(rule.sequence ?? [])]),
  );
  const hasState = Boolean(useWorldOutline() ?? patch) || responses.some(({ set }) => set);
  return <ScenarioState value={useMemo(() => ({ patch, hasState }), [patch, hasState])}>{children}</ScenarioState>;
}

export function StartingState({ field }: { field: Field<Scenario['state']> }) {
  const world = useWorldOutline();
  const about = world?.isSandbox
    ? 'Sent to the sandbox as the conversation starts'
    : world?.stateId
      ? "Where this scenario differs from the suite's world"
      : 'What the tools remember, such as an order that a response can cancel';
  return (
    <Panel title="Starting state" about={about}>
      <StateField field={field} label="Starting state" hidesLabel />
    </Panel>
  );
}
