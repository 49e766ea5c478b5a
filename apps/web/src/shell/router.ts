import {
  createBrowserHistory,
  createMemoryHistory,
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent as lazy,
} from '@tanstack/react-router';
import type { Scenario } from '../api/suites.ts';
import { HomePage } from '../home/home-page.tsx';
import { runSearchOf } from '../results/search.ts';
import { embedBase } from '../session/token.ts';
import { SuiteLayout } from '../suites/suite-layout.tsx';
import { testsSearchOf } from '../tests/search.ts';
import { Loading } from '../ui/loaded.tsx';
import { BrokenPage, MissingPage } from './error-pages.tsx';
import { Shell } from './shell.tsx';

// Each screen but the first is loaded when it is opened, or when the pointer rests on a link to it.
const overview = () => import('../overview/overview-page.tsx');
const tests = () => import('../tests/tests-page.tsx');
const results = () => import('../results/results-pages.tsx');
const world = () => import('../world/world-page.tsx');
const editor = () => import('../editor/scenario-editor.tsx');
const criteria = () => import('../tests/criteria-page.tsx');
const settings = () => import('../suites/settings-page.tsx');
const importing = () => import('../importing/import-page.tsx');
const grading = () => import('../importing/grade-page.tsx');
const operator = () => import('../operator/operator-page.tsx');
const agents = () => import('../agents/pages.ts');

const chatOf = ({ chat }: Record<string, unknown>): { chat?: string } => ({
  chat: typeof chat === 'string' ? chat : undefined,
});

const root = createRootRoute({ component: Shell });
const atRoot = { getParentRoute: () => root };
const suite = createRoute({ ...atRoot, path: 'suites/$suiteId', component: SuiteLayout });
const agent = createRoute({ ...atRoot, path: 'agents/$agentId', component: lazy(agents, 'AgentLayout') });
const [inSuite, inAgent] = [{ getParentRoute: () => suite }, { getParentRoute: () => agent }];

const routeTree = root.addChildren([
  createRoute({ ...atRoot, path: '/', component: HomePage }),
  createRoute({ ...atRoot, path: 'latest', component: lazy(results, 'LatestRunPage') }),
  createRoute({ ...atRoot, path: 'runs/$runId', component: lazy(results, 'RunPage'), validateSearch: runSearchOf }),
  createRoute({ ...atRoot, path: 'new-agent', component: lazy(agents, 'NewAgentPage') }),
  createRoute({ ...atRoot, path: 'import', component: lazy(importing, 'ImportPage') }),
  createRoute({ ...atRoot, path: 'operator', component: lazy(operator, 'OperatorPage') }),
  agent.addChildren([
    createRoute({ ...inAgent, path: '/', component: lazy(agents, 'AgentPage') }),
    createRoute({ ...inAgent, path: 'settings', component: lazy(agents, 'AgentSettingsPage') }),
    createRoute({ ...inAgent, path: 'playground', component: lazy(agents, 'PlaygroundPage'), validateSearch: chatOf }),
  ]),
  suite.addChildren([
    createRoute({ ...inSuite, path: '/', component: lazy(overview, 'OverviewPage') }),
    createRoute({ ...inSuite, path: 'settings', component: lazy(settings, 'SettingsPage') }),
    createRoute({ ...inSuite, path: 'world', component: lazy(world, 'WorldPage') }),
    createRoute({ ...inSuite, path: 'tests', component: lazy(tests, 'TestsPage'), validateSearch: testsSearchOf }),
    createRoute({ ...inSuite, path: 'tests/criteria', component: lazy(criteria, 'CriteriaPage') }),
    createRoute({ ...inSuite, path: 'tests/new', component: lazy(editor, 'NewScenarioPage') }),
    createRoute({ ...inSuite, path: 'tests/scenarios/$scenarioId', component: lazy(editor, 'ScenarioPage') }),
    createRoute({ ...inSuite, path: 'grade', component: lazy(grading, 'GradePage') }),
    createRoute({ ...inSuite, path: 'results', component: lazy(results, 'LatestResultsPage') }),
    createRoute({
      ...inSuite,
      path: 'results/$runId',
      component: lazy(results, 'ResultsPage'),
      validateSearch: runSearchOf,
    }),
  ]),
]);

export const router = createRouter({
  routeTree,
  basepath: embedBase,
  // In a frame, navigation stays in memory. The frame's URL holds its token, and must not add to the host's history.
  history: embedBase
    ? createMemoryHistory({ initialEntries: [location.pathname + location.search] })
    : createBrowserHistory(),
  scrollRestoration: !embedBase,
  defaultPreload: 'intent',
  defaultPendingComponent: Loading,
  defaultNotFoundComponent: MissingPage,
  defaultErrorComponent: BrokenPage,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
  interface HistoryState {
    /** What the editor of a new scenario starts from. */
    scenario?: Scenario;
  }
}
