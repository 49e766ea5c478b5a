import { Button, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { ofAgent } from '../api/agents.ts';
import { api } from '../api/client.ts';
import { GapNotices } from '../conversation/gap-notices.tsx';
import { Transcript } from '../conversation/transcript.tsx';
import { Failure } from '../ui/failure.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/panel.tsx';

export function ConnectionCheck({ agentId }: { agentId: string }) {
  const check = useMutation({
    mutationFn: () => body(api.POST('/v1/agents/{agentId}/check', { ...ofAgent(agentId), body: {} })),
  });
  const button = (
    <Button variant="default" size="xs" loading={check.isPending} onClick={() => check.mutate()}>
      Check the connection
    </Button>
  );
  const result = check.data;
  return (
    <Panel title="Connection" actions={button}>
      <Failure error={check.error} />
      {result ? (
        <>
          <Notice tone={result.ok ? 'passed' : 'failed'} role="status">
            {result.ok ? `The agent answered${result.tracesArrive ? ', and its traces arrive' : ''}.` : result.problem}
          </Notice>
          <GapNotices gaps={result.gaps.filter(({ message }) => message !== result.problem)} />
          {result.warnings.map((warning) => (
            <Notice key={warning} tone="unresolved">
              {warning}
            </Notice>
          ))}
          {result.transcript.length > 0 && <Transcript steps={result.transcript} />}
        </>
      ) : (
        <Text c="dimmed">Sends the draft one message, and names what is wrong if it does not answer.</Text>
      )}
    </Panel>
  );
}
