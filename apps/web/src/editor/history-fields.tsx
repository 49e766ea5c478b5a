import { Group, NativeSelect, Text } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ProseField } from '../form/inputs.tsx';
import { ListField } from '../form/list-field.tsx';

type Message = Schemas['EarlierMessage'];

const SPEAKERS = [
  { value: 'customer', label: 'Customer' },
  { value: 'agent', label: 'Agent' },
];

const speakerOf = (message: Message | undefined) => (message?.customer === undefined ? 'agent' : 'customer');

export function HistoryFields({ field }: { field: Field<Message[] | undefined> }) {
  const next = speakerOf(field.value?.at(-1)) === 'agent' ? 'customer' : 'agent';
  return (
    <Fold label="Opening history" startsOpen={Boolean(field.value)} hasMistake={field.problems.length > 0}>
      <Text size="xs" c="dimmed">
        The agent is given these messages as if they had been said. They never count for or against it.
      </Text>
      <ListField field={field} noun="earlier message" blank={{ [next]: '' }}>
        {(message, number) => {
          const speaker = speakerOf(message.value);
          return (
            <Group align="start" wrap="nowrap" gap={6}>
              <NativeSelect
                aria-label={`Speaker ${number}`}
                data={SPEAKERS}
                value={speaker}
                onChange={({ target }) => message.set({ [target.value]: message.value[speaker] })}
              />
              <ProseField field={message.at(speaker)} aria-label={`Words ${number}`} minRows={1} flex={1} keepEmpty />
            </Group>
          );
        }}
      </ListField>
    </Fold>
  );
}
