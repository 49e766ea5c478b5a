import type { Schemas } from '@greenroom/sdk';
import { passedOf } from '@greenroom/wording';
import { worstOutcome } from '../ui/tally.tsx';

const [RUNS, PITCH, WIDTH, HEIGHT, FLOOR] = [10, 9, 6, 20, 4];

/** One bar for each of the last runs, the newest on the right. Its height is the accuracy. */
export function Sparkline({ results }: { results: Schemas['ScenarioResult'][] }) {
  const described = results.map(({ runNumber, counts }) => `Run ${runNumber}: ${passedOf(counts)}`);
  return (
    <svg role="img" aria-label={described.join('. ') || 'No runs'} width={RUNS * PITCH} height={HEIGHT} display="block">
      {Array.from({ length: RUNS }, (_, age) => {
        const result = results[age];
        const height = result ? FLOOR + result.accuracy * (HEIGHT - FLOOR) : 2;
        const fill = result ? `var(--${worstOutcome(result.counts)})` : 'var(--line)';
        return (
          <rect
            key={age}
            x={(RUNS - 1 - age) * PITCH}
            y={HEIGHT - height}
            width={WIDTH}
            height={height}
            rx={1.5}
            fill={fill}
          >
            {result && <title>{described[age]}</title>}
          </rect>
        );
      })}
    </svg>
  );
}
