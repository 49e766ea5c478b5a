import { testSuite } from '@greenroom/agent-kit/testing';
import { test } from 'vitest';
import { kit, reply } from './agent.ts';

testSuite(test, new URL('suite.yaml', import.meta.url), ({ message }) => reply(message ?? ''), { kit });
