import {
  ActionIcon,
  Box,
  Container,
  Group,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { IconLogout, IconMoon, IconSun } from '@tabler/icons-react';
import { Outlet } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { usePermissions } from '../session/permissions.tsx';
import { embedBase, signOut } from '../session/token.ts';
import { TextLink } from '../ui/links.tsx';
import { Logo } from './logo.tsx';

const PAGE = { size: 1440, px: { base: 'md', md: 'xl' } };

export const Shell = () => (
  <>
    {!embedBase && <Header />}
    <Container component="main" {...PAGE} pt="lg" pb={64}>
      <Outlet />
    </Container>
  </>
);

function Header() {
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme() === 'dark';
  const { overview } = usePermissions();
  return (
    <Box component="header" bg="var(--mantine-color-body)" style={{ borderBottom: '1px solid var(--line)' }}>
      <Container {...PAGE}>
        <Group h={48} gap={4}>
          <TextLink to="/" c="inherit" fw={600} mr="auto" underline="never">
            <Group gap={8}>
              <Logo size={22} />
              Greenroom
            </Group>
          </TextLink>
          {overview && (
            <TextLink to="/operator" mr="sm">
              All tenants
            </TextLink>
          )}
          <HeaderButton label={isDark ? 'Use light colours' : 'Use dark colours'} onClick={toggleColorScheme}>
            {isDark ? <IconSun size={17} /> : <IconMoon size={17} />}
          </HeaderButton>
          <HeaderButton label="Sign out" onClick={signOut}>
            <IconLogout size={17} />
          </HeaderButton>
        </Group>
      </Container>
    </Box>
  );
}

const HeaderButton = ({ label, ...button }: { label: string; onClick: () => void; children: ReactNode }) => (
  <Tooltip label={label}>
    <ActionIcon variant="subtle" color="gray" aria-label={label} {...button} />
  </Tooltip>
);
