import { Checkbox, Group } from '@mantine/core';
import type { Criterion } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { NumberField, ProseField } from '../form/inputs.tsx';
import { AddCheck, ChecksFields, controlsIn } from './check-fields.tsx';

export function CriterionFields({ criterion }: { criterion: Field<Criterion> }) {
  const checks = controlsIn(criterion.value);
  const { id, text, required = true, passScore } = criterion.value;
  return (
    <>
      <ProseField
        field={criterion.at('text')}
        aria-label="What the judge looks for"
        placeholder={checks.length ? 'Optional wording for the judge' : 'The agent states the refund amount'}
        description={id && `Id: ${id}`}
        inputWrapperOrder={['description', 'input', 'error']}
        minRows={1}
      />
      <ChecksFields criterion={criterion} />
      <Group gap="sm">
        <AddCheck criterion={criterion} />
        {(text ?? passScore) && (
          <NumberField
            field={criterion.at('passScore')}
            aria-label="Lowest passing score, out of 10"
            placeholder="Passes at 7/10"
            size="xs"
            w={112}
          />
        )}
        <Checkbox
          size="xs"
          label="Feedback only"
          checked={!required}
          onChange={({ target }) => criterion.patch({ required: target.checked ? false : undefined })}
        />
      </Group>
    </>
  );
}
