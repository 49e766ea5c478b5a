import { Box, Text } from '@mantine/core';
import { body, type Schemas } from '@greenroom/sdk';
import { versionName } from '@greenroom/wording';
import { ofAgent, type AgentView } from '../api/agents.ts';
import { api } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { ProseField } from '../form/inputs.tsx';
import { WritersOnly } from '../session/permissions.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { dateTime } from '../ui/format.ts';
import { Panel, Row } from '../ui/panel.tsx';

export function Versions({ agent }: { agent: AgentView }) {
  const publish = (
    <WritersOnly>
      <DialogButton label="Publish the draft" disabled={!agent.hasUnpublishedChanges}>
        {(close) => <PublishForm agent={agent} close={close} />}
      </DialogButton>
    </WritersOnly>
  );
  return (
    <Panel title="Versions" actions={publish} flush>
      {agent.versions.map(({ number, note, publishedAt, publishedBy }) => (
        <Row key={number}>
          <Box>
            <Text fw={500}>{versionName(number)}</Text>
            <Text>{note}</Text>
            <Text size="xs" c="dimmed">
              {dateTime(publishedAt)} by {publishedBy}
            </Text>
          </Box>
        </Row>
      ))}
      {!agent.versions.length && (
        <Empty title="Only a draft so far">
          You can test the draft. Publish it to keep a version that never changes.
        </Empty>
      )}
    </Panel>
  );
}

function PublishForm({ agent, close }: { agent: AgentView; close: () => void }) {
  const draft = useDraft<Schemas['Publication']>({ revision: agent.revision });
  const publish = useAction(
    () => body(api.POST('/v1/agents/{agentId}/versions', { ...ofAgent(agent.id), body: draft.value })),
    close,
  );
  return (
    <DialogForm action={publish} submit="Publish" onCancel={close}>
      <ProseField field={draft.fieldOf(publish.error).at('note')} label="What changed" data-autofocus />
    </DialogForm>
  );
}
