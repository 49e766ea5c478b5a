import { ActionIcon, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import type { Field } from './field.ts';
import { BLANKS, declaredKind, kindOf, KINDS, type JsonSchema, type Kind } from './json-schema.ts';
import { ALL_OPERATORS, labelOf, operatorsOf, withOperator } from './matchers.ts';
import { echoOf, templateInWords } from './templates.ts';

interface ValueMenuProps {
  field: Field<unknown>;
  schema?: JsonSchema;
  inputs?: string[];
  isCompared?: boolean;
  label: string;
  nullMeans?: string;
  onLookUp?: () => void;
  onRemove?: () => void;
}

/** Changes what a value is: an echo of an input, a field of the state, a matcher, or a fixed value of some kind. */
export function ValueMenu(props: ValueMenuProps) {
  const { field, schema, inputs = [], isCompared, label, nullMeans, onLookUp, onRemove } = props;
  const declared = declaredKind(schema);
  const used = isCompared ? operatorsOf(field.value) : [];
  const operators = isCompared ? ALL_OPERATORS.filter((operator) => !used.includes(operator)) : [];
  const isInWords = field.value === null ? nullMeans : templateInWords(field.value);
  const current = isInWords || used.length ? undefined : kindOf(field.value, schema);
  const kinds = (declared ? [declared] : (Object.keys(KINDS) as Kind[])).filter((kind) => kind !== current);
  if (!inputs.length && !kinds.length && !operators.length && !onLookUp && !onRemove) return null;
  return (
    <Menu position="bottom-end" middlewares={{ flip: true, shift: true, size: true }}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={`Options for ${label}`}>
          <IconDots size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown style={{ overflowY: 'auto' }}>
        {inputs.length > 0 && <Menu.Label>Echo the agent's input</Menu.Label>}
        {inputs.map((input) => (
          <Menu.Item key={input} onClick={() => field.set(echoOf(input))}>
            {input}
          </Menu.Item>
        ))}
        {onLookUp && <Menu.Item onClick={onLookUp}>Take it from the state…</Menu.Item>}
        {kinds.length > 0 && <Menu.Label>Hold a fixed value</Menu.Label>}
        {kinds.map((kind) => (
          <Menu.Item key={kind} onClick={() => field.set(converted(field.value, kind))}>
            {KINDS[kind]}
          </Menu.Item>
        ))}
        {nullMeans && field.value !== null && <Menu.Item onClick={() => field.set(null)}>{nullMeans}</Menu.Item>}
        {operators.length > 0 && <Menu.Label>Match any value that is</Menu.Label>}
        {operators.map((operator) => (
          <Menu.Item key={operator} onClick={() => field.set(withOperator(field.value, operator, schema))}>
            {labelOf(operator)}
          </Menu.Item>
        ))}
        {onRemove && (
          <Menu.Item c="var(--failed)" onClick={onRemove}>
            Remove
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

/** Keeps what was typed where it still makes sense. */
function converted(value: unknown, kind: Kind): unknown {
  if (kind === 'number' && typeof value === 'string' && Number.isFinite(Number(value))) return Number(value);
  return kind === 'string' && typeof value === 'number' ? String(value) : BLANKS[kind];
}
