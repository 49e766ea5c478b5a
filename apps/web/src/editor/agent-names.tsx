import { Autocomplete } from '@mantine/core';
import type { Tool } from '../api/agents.ts';
import { useSuiteAgent, useSuiteId } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { ChoiceField } from '../form/inputs.tsx';

/** The tools and specialists of the suite's agent, which checks and responses refer to. */
export function useAgentNames() {
  const { tools = [], specialists = [] } = useSuiteAgent(useSuiteId()).data ?? {};
  return {
    specialists: specialists.map(({ name }) => name),
    toolNames: (specialist?: string) =>
      specialists.find(({ name }) => name === specialist)?.tools ?? tools.map(({ name }) => name),
    toolNamed: (name = ''): Tool => tools.find((tool) => tool.name === name) ?? { name },
  };
}

/** Picks one of `names`. An agent that runs its own tools need not list any, and then any name can be typed. */
export function NameField({
  field,
  names,
  label,
}: {
  field: Field<string | undefined>;
  names: string[];
  label: string;
}) {
  const common = { 'aria-label': label, size: 'xs', placeholder: 'Choose one' };
  if (!names.length) {
    return <Autocomplete {...common} placeholder="Name" value={field.value} error={field.error} onChange={field.set} />;
  }
  const offered = field.value && !names.includes(field.value) ? [...names, field.value] : names;
  return <ChoiceField {...common} field={field} data={offered} searchable />;
}
