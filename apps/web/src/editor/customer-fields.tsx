import { Box, Checkbox, Group, Input, SimpleGrid } from '@mantine/core';
import type { Scenario } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { NumberField, ProseField, TextField } from '../form/inputs.tsx';
import { ListField } from '../form/list-field.tsx';
import { MappingField } from '../form/value-field.tsx';
import { Panel } from '../ui/panel.tsx';
import { GroupField } from './group-field.tsx';
import { HistoryFields } from './history-fields.tsx';

type Props = { scenario: Field<Scenario> };

export function CustomerFields({ scenario }: Props) {
  const context = scenario.at('context');
  return (
    <Panel title="Situation" about="The simulated customer is told this. The agent is not.">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextField field={scenario.at('name')} label="Name" placeholder="Shoes do not fit" keepEmpty />
        <GroupField field={scenario.at('group')} />
      </SimpleGrid>
      <ProseField field={scenario.at('persona')} label="Who the customer is" minRows={1} />
      <ProseField
        field={scenario.at('objective')}
        label="What they want"
        description="Say also when they are satisfied. Leave it empty to send only the script."
      />
      <MappingField field={scenario.at('facts')} label="What they know" description="Revealed when asked" noun="fact" />
      <TextField
        field={scenario.at('language')}
        label="Language"
        description="Such as German. Left empty, they write in the language of what they want."
      />
      <HistoryFields field={scenario.at('history')} />
      <Input.Wrapper
        label="Script"
        labelElement="div"
        description="Their first messages, word for word. In any field, {{today-31d}} is a date and {{facts.x}} a fact."
      >
        <Box mt={6}>
          <ListField field={scenario.at('script')} noun="message" blank="">
            {(line, number) => <ProseField field={line.as()} aria-label={`Message ${number}`} minRows={1} keepEmpty />}
          </ListField>
        </Box>
      </Input.Wrapper>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Channels scenario={scenario} />
        <NumberField field={scenario.at('maxTurns')} label="Most turns" placeholder="10 past the script" />
      </SimpleGrid>
      <Fold label="Context for the agent" startsOpen={Boolean(context.value)} hasMistake={context.problems.length > 0}>
        <MappingField field={context} label="Sent on every turn" description="Such as an account id or a locale" />
      </Fold>
      <PlaceholdersField field={scenario.at('placeholders')} />
    </Panel>
  );
}

/** Shown only where they have been turned off, since they are filled by default. */
const PlaceholdersField = ({ field }: { field: Field<boolean | undefined> }) =>
  field.value !== undefined && (
    <Checkbox
      label="Fill in {{today}} and {{facts.x}}"
      checked={field.value}
      onChange={({ target }) => field.set(target.checked)}
    />
  );

function Channels({ scenario }: Props) {
  const channels = scenario.at('channels');
  return (
    <Checkbox.Group label="Channels" value={channels.value ?? ['chat']} error={channels.error} onChange={channels.set}>
      <Group gap="sm" mt={8}>
        <Checkbox value="chat" label="Chat" />
        <Checkbox value="email" label="Email" />
        <Checkbox value="voice" label="Voice (dialogue only)" />
      </Group>
    </Checkbox.Group>
  );
}
