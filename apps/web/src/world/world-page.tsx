import { Button, Fieldset, Group, Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { body, type Schemas } from '@greenroom/sdk';
import { api, queryClient } from '../api/client.ts';
import { inSuite, useSuite, useSuiteId } from '../api/suites.ts';
import { useAction } from '../api/use-action.ts';
import { useWorld, worldKey, type World } from '../api/worlds.ts';
import { useDraft, type Field } from '../form/field.ts';
import { Form } from '../form/form.tsx';
import { TextField } from '../form/inputs.tsx';
import { KeyField } from '../form/model-fields.tsx';
import { SaveBar } from '../form/save-bar.tsx';
import { SaveFailure } from '../form/save-failure.tsx';
import { MappingField } from '../form/value-field.tsx';
import { usePermissions } from '../session/permissions.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/panel.tsx';
import { CodePanel } from './code-panel.tsx';
import { StatePanel } from './state-panel.tsx';

interface Stored {
  revision: number;
  world: World;
}

/** It holds both a state and a sandbox until it is saved, so that looking at the other choice loses nothing. */
type Edit = Stored & { isSandbox: boolean };

const editOf = (stored: Stored): Edit => ({ ...stored, isSandbox: Boolean(stored.world.url) });

function worldOf({ world: { state, code, ...sandbox }, isSandbox }: Edit): World {
  return isSandbox ? { url: '', ...sandbox, code } : { state, code };
}

export function WorldPage() {
  const suiteId = useSuiteId();
  return <Loaded query={useWorld(suiteId)}>{(stored) => <WorldForm suiteId={suiteId} stored={stored} />}</Loaded>;
}

function WorldForm({ suiteId, stored }: { suiteId: string; stored: Stored }) {
  const { canWrite } = usePermissions();
  const changedBy = useSuite(suiteId).data?.changedBy;
  const draft = useDraft(editOf(stored));

  async function send(): Promise<Stored> {
    const world = worldOf(draft.value);
    const change: Schemas['SuiteEdit'] = { revision: draft.value.revision, world };
    const { revision, sandbox } = await body(api.PATCH('/v1/suites/{suiteId}', { ...inSuite(suiteId), body: change }));
    // The answer names the stored key in place of the typed one. The state need not be downloaded again.
    const saved = { revision, world: { ...sandbox, state: world.state, code: world.code } };
    queryClient.setQueryData(worldKey(suiteId, revision), saved);
    return saved;
  }
  const save = useAction(send, (saved) => draft.restart(editOf(saved)));
  const edit = draft.fieldOf(save.error);
  const world = edit.at('world').as<World>();
  const { isSandbox } = draft.value;
  const dropped = isSandbox ? stored.world.state && 'starting state' : stored.world.url && "sandbox's settings";

  const notice = (
    <>
      <SaveFailure save={save} draft={draft} theirs={editOf(stored)} changedBy={changedBy} />
      {dropped && draft.isDirty && <Notice tone="unresolved">Saving removes the {dropped}.</Notice>}
    </>
  );
  return (
    <Form onSubmit={save.mutate}>
      {/* A save ends by showing what was stored, which would undo any typing in the meantime. */}
      <Fieldset variant="unstyled" disabled={save.isPending}>
        <Stack>
          <Panel title="World" about="What the tools read and change, so that a cancelled order stays cancelled">
            <Radio.Group
              label="The state is kept"
              value={isSandbox ? 'sandbox' : 'here'}
              onChange={(place) => edit.patch({ isSandbox: place === 'sandbox' })}
            >
              <Group mt={6}>
                <Radio value="here" label="By Greenroom" disabled={!canWrite} />
                <Radio value="sandbox" label="In your own sandbox" disabled={!canWrite} />
              </Group>
            </Radio.Group>
          </Panel>
          <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
            {isSandbox ? <SandboxPanel world={world} /> : <StatePanel field={world.at('state').as()} />}
            <CodePanel field={world.at('code')} isSandbox={isSandbox} />
          </SimpleGrid>
        </Stack>
      </Fieldset>
      {canWrite && (
        <SaveBar isDirty={draft.isDirty} notice={notice}>
          <Text role="status" c="dimmed">
            {save.isSuccess && !draft.isDirty && 'Saved'}
          </Text>
          <Button type="submit" loading={save.isPending}>
            Save world
          </Button>
        </SaveBar>
      )}
    </Form>
  );
}

const SandboxPanel = ({ world }: { world: Field<World> }) => (
  <Fieldset variant="unstyled" disabled={!usePermissions().canWrite}>
    <Panel title="Sandbox" about="Your own server, which opens a session for each conversation and answers its tools">
      <TextField
        field={world.at('url')}
        label="Address"
        description="Up to /sessions"
        placeholder="https://sandbox.example.com"
      />
      <KeyField field={world.at('apiKey')} label="API key" />
      <TextField field={world.at('timeout')} label="Longest wait for a reply" placeholder="60s" />
      <MappingField field={world.at('headers').as()} label="Headers" description="Stored like keys" noun="header" />
    </Panel>
  </Fieldset>
);
