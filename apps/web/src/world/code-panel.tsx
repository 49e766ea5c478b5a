import { Input } from '@mantine/core';
import { useEffect, useRef } from 'react';
import { useWorldOutline } from '../api/worlds.ts';
import type { Field } from '../form/field.ts';
import { usePermissions } from '../session/permissions.tsx';
import { textOf } from '../ui/files.ts';
import { Panel } from '../ui/panel.tsx';
import { Value } from '../ui/value.tsx';
import classes from './code-panel.module.css';
import { FileButtons } from './file-buttons.tsx';

const MAX_FILE_BYTES = 4 * 2 ** 20;

const EXAMPLE_TOOLS = `export const tools = {
  cancel_order({ id }, state) {
    if (!state.orders[id]) throw new Error('No such order');
    state.orders[id].status = 'cancelled';
    return state.orders[id];
  },
};
`;
const EXAMPLE_CHECKS = `export const checks = {
  refundsOnce: ({ state }) => state.refunds.length <= 1,
};`;

async function codeIn(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is too large for a world's code.`);
  return textOf(file);
}

export function CodePanel({ field, isSandbox }: { field: Field<string | undefined>; isSandbox: boolean }) {
  const { tools = [], checks = [] } = useWorldOutline() ?? {};
  const saved = Object.entries({ 'Saved tools': tools.join(', '), 'Saved checks': checks.join(', ') }).filter(
    ([, names]) => names,
  );
  const write = (code: string) => new Blob([code]);
  return (
    <Panel
      title="Code"
      about={
        isSandbox
          ? 'Optional JavaScript, for checks that a criterion can name'
          : 'Optional JavaScript, for tools that work on the state and checks that a criterion can name'
      }
      actions={<FileButtons name="world.js" value={field.value} read={codeIn} write={write} onChange={field.set} />}
    >
      <CodeField field={field} example={`// For example:\n${isSandbox ? '' : EXAMPLE_TOOLS}${EXAMPLE_CHECKS}`} />
      {saved.length > 0 && <Value value={Object.fromEntries(saved)} />}
    </Panel>
  );
}

/** Numbers the lines, and marks the one at which the server could not load the code. */
function CodeField({ field, example }: { field: Field<string | undefined>; example: string }) {
  const { canWrite } = usePermissions();
  const lines = (field.value ?? example).split('\n');
  const wrongLine = Number(/\bOn its line (\d+)/.exec(field.error ?? '')?.[1]) || undefined;
  const mark = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (wrongLine) mark.current?.scrollIntoView({ block: 'center' });
  }, [wrongLine]);
  return (
    <Input.Wrapper error={field.error} errorProps={{ mt: 6 }}>
      <div className={classes.editor}>
        <div className={classes.lines}>
          <div className={classes.numbers} aria-hidden>
            {lines.map((_, index) => index + 1).join('\n')}
          </div>
          {wrongLine && (
            <div
              ref={mark}
              role="img"
              aria-label={`Line ${wrongLine}`}
              className={classes.mistake}
              style={{ top: `calc(${wrongLine - 1} * var(--line-height))` }}
            />
          )}
          <textarea
            className={classes.code}
            aria-label="JavaScript"
            aria-invalid={Boolean(field.error)}
            rows={lines.length}
            wrap="off"
            spellCheck={false}
            autoCapitalize="off"
            readOnly={!canWrite}
            placeholder={example}
            value={field.value ?? ''}
            onChange={({ target }) => field.set(target.value || undefined)}
          />
        </div>
      </div>
    </Input.Wrapper>
  );
}
