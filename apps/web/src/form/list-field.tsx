import { ActionIcon, Box, Button, Group, Input, Paper, Stack } from '@mantine/core';
import { IconPlus, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Field } from './field.ts';

interface ListFieldProps<Item> {
  field: Field<Item[] | undefined>;
  /** What one item is called, in lower case. */
  noun: string;
  blank: Item;
  /** Each item is a card, for items with several inputs. */
  boxed?: boolean;
  children: (item: Field<Item>, number: number) => ReactNode;
}

export function ListField<Item>({ field, noun, blank, boxed, children }: ListFieldProps<Item>) {
  return (
    <Stack gap="xs">
      {field.items().map((item, index) => (
        <Paper
          key={index}
          role="group"
          aria-label={`${noun} ${index + 1}`}
          withBorder={Boolean(boxed)}
          p={boxed ? 'sm' : 0}
        >
          <Group align="start" wrap="nowrap" gap={6}>
            <Stack flex={1} miw={0} gap="xs">
              {children(item, index + 1)}
              {boxed && item.error && <Input.Error>{item.error}</Input.Error>}
            </Stack>
            <Box mt={boxed ? -1 : 4} mb={-1}>
              <RemoveButton label={`Remove ${noun} ${index + 1}`} onClick={item.remove} />
            </Box>
          </Group>
        </Paper>
      ))}
      {field.error && <Input.Error>{field.error}</Input.Error>}
      <AddButton onClick={() => field.add(blank)}>Add {noun}</AddButton>
    </Stack>
  );
}

export const RemoveButton = ({ label, onClick }: { label: string; onClick: () => void }) => (
  <ActionIcon variant="subtle" color="gray" display="block" aria-label={label} onClick={onClick}>
    <IconX size={15} />
  </ActionIcon>
);

export const AddButton = (props: { onClick: () => void; children: ReactNode }) => (
  <Box>
    <Button variant="subtle" size="compact-sm" leftSection={<IconPlus size={14} />} {...props} />
  </Box>
);
