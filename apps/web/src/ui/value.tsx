import { Fragment } from 'react';
import classes from './value.module.css';

/** Any JSON value as names and values, for people who do not read JSON. */
export function Value({ value }: { value: unknown }) {
  if (typeof value !== 'object' || value === null) return <span className={classes.plain}>{String(value)}</span>;
  const entries = Array.isArray(value) ? value.map((item, index) => [index + 1, item]) : Object.entries(value);
  if (!entries.length) return <span className={classes.name}>nothing</span>;
  return (
    <dl className={classes.fields}>
      {entries.map(([name, item]) => (
        <Fragment key={name}>
          <dt className={classes.name}>{name}</dt>
          <dd>
            <Value value={item} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
