import { Divider, Text } from '@mantine/core';
import type { Attempt } from '../api/runs.ts';
import classes from './transcript.module.css';

export const OpeningHistory = ({ history }: Pick<Attempt, 'history'>) =>
  Boolean(history?.length) && (
    <>
      <ol className={classes.steps} aria-label="Opening history">
        {history!.map(({ customer, agent }, index) => (
          <li key={index} className={classes.step} data-role={customer ? 'customer' : 'agent'}>
            <Text size="xs" fw={600} c="dimmed">
              {customer ? 'Customer' : 'Agent'}, given
            </Text>
            <Text c="dimmed" className={classes.words}>
              {customer ?? agent}
            </Text>
          </li>
        ))}
      </ol>
      <Divider label="The scenario gave the messages above. They are not evidence." />
    </>
  );
