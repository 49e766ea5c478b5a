import { Select } from '@mantine/core';
import { joined, versionName } from '@greenroom/wording';
import type { AgentView } from '../api/agents.ts';
import type { Field } from '../form/field.ts';

const DRAFT = '0';

interface VersionFieldProps {
  agent: AgentView | undefined;
  /** Undefined stands for the draft. */
  field: Field<number | undefined>;
  label: string;
}

export function VersionField({ agent, field, label }: VersionFieldProps) {
  const published = (agent?.versions ?? []).map(({ number, note }) => ({
    value: String(number),
    label: joined(versionName(number), note),
  }));
  const draft = published.length && agent?.hasUnpublishedChanges ? 'Draft, with unpublished changes' : 'Draft';
  return (
    <Select
      label={label}
      data={[{ value: DRAFT, label: draft }, ...published]}
      value={String(field.value ?? DRAFT)}
      error={field.error}
      allowDeselect={false}
      onChange={(value) => field.set(Number(value) || undefined)}
    />
  );
}
