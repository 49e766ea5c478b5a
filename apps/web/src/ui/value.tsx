import { Anchor } from '@mantine/core';
import { Fragment, useState } from 'react';
import classes from './value.module.css';

const SHOWN_AT_FIRST = 20;
const DEEPEST = 6;

/** Any JSON value as names and values, for people who do not read JSON. */
export function Value({ value, depth = 0 }: { value: unknown; depth?: number }) {
  if (typeof value === 'object' && value !== null && depth < DEEPEST) return <Fields value={value} depth={depth} />;
  return <span className={classes.plain}>{typeof value === 'string' ? value : JSON.stringify(value)}</span>;
}

function Fields({ value, depth }: { value: object; depth: number }) {
  const [showsAll, setShowsAll] = useState(false);
  const entries: [string | number, unknown][] = Array.isArray(value)
    ? value.map((item, index) => [index + 1, item])
    : Object.entries(value);
  if (!entries.length) return <span className={classes.name}>nothing</span>;
  const shown = showsAll ? entries : entries.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <dl className={classes.fields}>
        {shown.map(([name, item]) => (
          <Fragment key={name}>
            <dt className={classes.name}>{name}</dt>
            <dd>
              <Value value={item} depth={depth + 1} />
            </dd>
          </Fragment>
        ))}
      </dl>
      {shown.length < entries.length && (
        <Anchor component="button" type="button" inherit onClick={() => setShowsAll(true)}>
          Show all {entries.length}
        </Anchor>
      )}
    </>
  );
}
