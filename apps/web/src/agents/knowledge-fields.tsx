import { Box, Button, FileButton, SimpleGrid } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import type { Agent } from '../api/agents.ts';
import type { Field } from '../form/field.ts';
import { FlagField, ProseField, TextField } from '../form/inputs.tsx';
import { ListField } from '../form/list-field.tsx';
import { Panel } from '../ui/panel.tsx';

export const KnowledgeFields = ({ agent }: { agent: Field<Agent> }) => (
  <Panel title="Knowledge" about="What the agent can search">
    <ListField field={agent.at('knowledge')} noun="source" blank={{ name: '' }} boxed>
      {(source) => <Source source={source} />}
    </ListField>
  </Panel>
);

const Source = ({ source }: { source: Field<Schemas['KnowledgeSource']> }) => (
  <>
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <TextField field={source.at('name')} label="Name" placeholder="returns_policy" />
      <TextField field={source.at('description')} label="What it covers" />
    </SimpleGrid>
    <TextField field={source.at('url')} label="Web page" description="Imported on saving, when the text is empty" />
    {source.value.url && <FlagField field={source.at('live')} label="Read the page afresh at each search" />}
    <ProseField field={source.at('text')} label="Text" maxRows={8} />
    <Box>
      <FileButton accept=".txt,.md,text/*" onChange={(file) => void file?.text().then(source.at('text').set)}>
        {(props) => (
          <Button variant="default" size="xs" {...props}>
            Read from a file
          </Button>
        )}
      </FileButton>
    </Box>
  </>
);
