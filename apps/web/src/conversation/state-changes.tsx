import { Anchor } from '@mantine/core';
import { useState } from 'react';
import { pathInWords } from '@greenroom/json';
import type { Schemas } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import { Value } from '../ui/value.tsx';
import classes from './state-changes.module.css';

const SHOWN_AT_ONCE = 50;

/** What a step did to the world's state, as a diff. */
export function StateChanges({ changes }: { changes: Schemas['StateChange'][] }) {
  const [count, setCount] = useState(SHOWN_AT_ONCE);
  return (
    <ul className={classes.changes} aria-label="Changes to the state" tabIndex={0}>
      {changes.slice(0, count).map(({ path, before, after }, place) => (
        <li key={place}>
          {before === undefined ? 'Added' : after === undefined ? 'Removed' : 'Changed'} <b>{pathInWords(path)}</b>
          {before !== undefined && <Side as="del" label="− Was" value={before} />}
          {after !== undefined && <Side as="ins" label="+ Now" value={after} />}
        </li>
      ))}
      {changes.length > count && (
        <li>
          <Anchor component="button" type="button" inherit onClick={() => setCount(count * 4)}>
            Show more of {counted(changes.length, 'change')}
          </Anchor>
        </li>
      )}
    </ul>
  );
}

/** Text is quoted, or a change from 7 to "7" would look like none. */
const Side = ({ as: Tag, label, value }: { as: 'del' | 'ins'; label: string; value: unknown }) => (
  <Tag className={classes.side}>
    <span>{label} </span>
    <div>
      <Value value={typeof value === 'string' ? JSON.stringify(value) : value} />
    </div>
  </Tag>
);
