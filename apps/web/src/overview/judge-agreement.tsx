import { useQuery } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { counted, kappaInWords, percent } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { Panel } from '../ui/panel.tsx';
import { Value } from '../ui/value.tsx';

/** How often the judge said what reviewers say. Nothing is shown before the first review. */
export function JudgeAgreement() {
  const suiteId = useSuiteId();
  const { data } = useQuery({
    queryKey: ['suite', suiteId, 'agreement'],
    queryFn: () => body(api.GET('/v1/suites/{suiteId}/agreement', inSuite(suiteId))),
  });
  if (!data?.compared) return null;
  const figures = {
    Agreed: percent(data.truePasses + data.trueFailures, data.compared),
    'False passes': data.falsePasses,
    'False failures': data.falseFailures,
    Kappa: kappaInWords(data.kappa),
  };
  return (
    <Panel title="The judge against your reviews" about={`From ${counted(data.compared, 'reviewed verdict')}`}>
      <Value value={figures} />
    </Panel>
  );
}
