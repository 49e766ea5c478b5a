import { Button, FileButton, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import type { Tool } from '../api/agents.ts';
import { api } from '../api/client.ts';
import type { Field } from '../form/field.ts';
import { Failure } from '../ui/failure.tsx';
import { ImportNotes, sent } from './files.tsx';

/** Adds tools to the form. One that is there already gets the file's description and inputs, and keeps the rest. */
export function ImportTools({ field }: { field: Field<Tool[] | undefined> }) {
  const read = useMutation({
    mutationFn: async (files: File[]) => body(api.POST('/v1/imports/tools', { body: { files: await sent(files) } })),
    onSuccess({ tools }) {
      const byName = new Map(field.value?.map((tool) => [tool.name, tool]));
      for (const tool of tools) byName.set(tool.name, { ...byName.get(tool.name), ...tool });
      field.set([...byName.values()]);
    },
  });
  return (
    <Stack gap="xs">
      <FileButton
        multiple
        inputProps={{ 'aria-label': 'Files of tools' }}
        onChange={(files) => files.length && read.mutate(files)}
      >
        {(props) => (
          <Button variant="default" size="xs" mr="auto" loading={read.isPending} {...props}>
            Import from OpenAPI, MCP or functions
          </Button>
        )}
      </FileButton>
      <Failure error={read.error} />
      {read.data && <ImportNotes notes={[`Read ${counted(read.data.tools.length, 'tool')}.`, ...read.data.notes]} />}
    </Stack>
  );
}
