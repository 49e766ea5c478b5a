import { Button } from '@mantine/core';
import { Empty } from '../ui/empty.tsx';
import { ButtonLink } from '../ui/links.tsx';

export const MissingPage = () => (
  <Empty title="There is no such page" action={<ButtonLink to="/">Go to the start</ButtonLink>}>
    The link may be mistyped or out of date.
  </Empty>
);

export const BrokenPage = ({ error }: { error: unknown }) => (
  <Empty title="This page could not be shown" action={<Button onClick={() => location.reload()}>Reload</Button>}>
    {String(error)}
  </Empty>
);
