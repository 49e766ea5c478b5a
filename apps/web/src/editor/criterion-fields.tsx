import { Button, Checkbox, Group, Menu } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { CheckName } from '@greenroom/checks';
import type { Criterion } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { NumberField, ProseField } from '../form/inputs.tsx';
import { CheckFields, CONTROLS } from './check-fields.tsx';

const ALL_CHECKS = Object.keys(CONTROLS) as CheckName[];

export function CriterionFields({ criterion }: { criterion: Field<Criterion> }) {
  const checks = ALL_CHECKS.filter((check) => criterion.value[check] !== undefined);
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
      {checks.map((check) => (
        <CheckFields key={check} criterion={criterion} check={check} />
      ))}
      <Group gap="sm">
        <Menu position="bottom-start">
          <Menu.Target>
            <Button variant="subtle" size="compact-sm" mr="auto" leftSection={<IconPlus size={14} />}>
              Add check
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {ALL_CHECKS.filter((check) => !checks.includes(check)).map((check) => (
              <Menu.Item key={check} onClick={() => criterion.patch({ [check]: CONTROLS[check].blank })}>
                {CONTROLS[check].label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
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
