import { Input } from '@mantine/core';
import { withChanges, withValues, type Json, type JsonObject, type StatePath } from '@greenroom/json';
import { Field } from '../form/field.ts';
import { MappingField, ValueField } from '../form/value-field.tsx';
import { usePermissions } from '../session/permissions.tsx';
import { Panel } from '../ui/panel.tsx';
import { FileButtons } from './file-buttons.tsx';
import { nameOfKey, StateBrowser } from './state-browser.tsx';
import { fileOf, MAX_STATE_MIB, stateIn } from './state-file.ts';

export function StatePanel({ field }: { field: Field<JsonObject | undefined> }) {
  const { canWrite } = usePermissions();
  const state = field.value ?? {};

  function inputsFor(part: Json, path: StatePath) {
    if (!path.length) return <MappingField field={new Field(field.value, field.set).as()} label="Fields" />;
    const set = (after: unknown) => field.set(withValues(state, [{ path, after: after as Json }]));
    const remove = () => field.set(withChanges(state, [{ path, before: part }]));
    return <ValueField field={new Field<unknown>(part, set)} label={nameOfKey(path.at(-1)!)} onRemove={remove} />;
  }
  return (
    <Panel
      title="Starting state"
      about={`Each conversation gets its own copy. Write it here, or upload a JSON file of up to ${MAX_STATE_MIB} MiB.`}
      actions={<FileButtons name="state.json" value={field.value} read={stateIn} write={fileOf} onChange={field.set} />}
    >
      <StateBrowser state={state}>{canWrite ? inputsFor : undefined}</StateBrowser>
      {field.problems[0] && <Input.Error>{field.problems[0].message}</Input.Error>}
    </Panel>
  );
}
