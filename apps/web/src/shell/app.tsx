import { Container, MantineProvider } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { useMemo } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { hasStatus } from '../api/client.ts';
import { principalQuery } from '../session/permissions.tsx';
import { SignIn } from '../session/sign-in.tsx';
import { embedBase } from '../session/token.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { router } from './router.ts';
import { themeOf, variablesOf, type Colours } from './theme.ts';

const OWN_COLOURS: Colours = {};

export function App() {
  const principal = useQuery(principalQuery);
  const colours = (embedBase && principal.data?.theme) || OWN_COLOURS;
  const [theme, variables] = useMemo(() => [themeOf(colours), variablesOf(colours)] as const, [colours]);
  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={variables}
      defaultColorScheme="auto"
      forceColorScheme={colours.scheme === 'auto' ? undefined : colours.scheme}
    >
      <SignInGate principal={principal} />
    </MantineProvider>
  );
}

// The tenant in the address decides which sites may frame the page. So the token must be that tenant's, and an embed
// token: otherwise one tenant's site could frame another tenant's data.
const isValidForFrame = ({ tenant, scope }: Schemas['Principal']) => scope && embedBase === `/embed/${tenant}`;

function SignInGate({ principal }: { principal: UseQueryResult<Schemas['Principal']> }) {
  if (embedBase && principal.data && !isValidForFrame(principal.data))
    return <FrameRefused title="This link is not for this page" />;
  const isRefused = hasStatus(principal.error, 401);
  // The views stay mounted behind the sign-in form, so that an expired token loses no typing.
  return (
    <>
      {isRefused && (embedBase ? <FrameRefused title="This view has expired" /> : <SignIn />)}
      <div hidden={isRefused}>
        <Loaded query={principal}>{() => <RouterProvider router={router} />}</Loaded>
      </div>
    </>
  );
}

const FrameRefused = ({ title }: { title: string }) => (
  <Container component="main" py="xl">
    <Empty title={title}>Reload the page to open it again.</Empty>
  </Container>
);
