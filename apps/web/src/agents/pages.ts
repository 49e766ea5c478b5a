export { AgentLayout } from './agent-layout.tsx';
export { AgentPage } from './agent-page.tsx';
export { AgentSettingsPage } from './agent-settings-page.tsx';
export { NewAgentPage } from './new-agent-page.tsx';
export { PlaygroundPage } from './playground-page.tsx';
