// An export gives each text of a world once, after the first plan or attempt that needs it.
import { sandboxStateStream, worldTextStream, type StoredEvent, type Stream } from '@greenroom/contracts';
import type { SavedWorld } from '@greenroom/definitions';
import { worldTextIn } from '@greenroom/queries';
import type { WorldText, WorldTexts } from '@greenroom/worlds';
import type { Chains } from './chains.ts';
import { Damage } from './damage.ts';

interface NamedText {
  id: string;
  /** A sandbox's starting state. Any other is the suite's. */
  isRuns?: boolean;
}

const keyOf = ({ id, isRuns }: NamedText) => `${isRuns ? 'run' : 'suite'} ${id}`;

/** Names the texts that a plan's world or an attempt's events are the first to need. */
export class FirstWorldTexts {
  private readonly named = new Set<string>();

  ofPlan({ stateId, codeId }: Partial<SavedWorld> = {}): NamedText[] {
    return this.fresh([stateId, codeId].flatMap((id) => (id ? { id } : [])));
  }

  ofAttempt(events: readonly StoredEvent[]): NamedText[] {
    return this.fresh(
      events.flatMap(({ type, data }) =>
        type === 'WorldOpened' && data.isSandbox && data.stateId ? { id: data.stateId, isRuns: true } : [],
      ),
    );
  }

  private fresh(texts: NamedText[]): NamedText[] {
    return texts.filter((text) => !this.named.has(keyOf(text)) && this.named.add(keyOf(text)));
  }
}

/** The texts that an audit has read so far. Each is checked against its id, which sealed events name. */
export class AuditedTexts implements WorldTexts {
  readonly owner = 'audit';
  private readonly first = new FirstWorldTexts();
  private readonly texts = new Map<string, WorldText>();

  constructor(
    private readonly chains: Chains,
    private readonly run: { runId: string; suiteId: string },
  ) {}

  async readOfPlan(world?: SavedWorld): Promise<void> {
    for (const text of this.first.ofPlan(world)) await this.read(text, worldTextStream('', this.run.suiteId, text.id));
  }

  async readOfAttempt(events: readonly StoredEvent[]): Promise<void> {
    for (const text of this.first.ofAttempt(events))
      await this.read(text, sandboxStateStream('', this.run.runId, text.id));
  }

  ofSuite = async (id: string) => this.get({ id });
  ofRun = async (id: string) => this.get({ id, isRuns: true });

  private async read(named: NamedText, stream: Stream): Promise<void> {
    const text = worldTextIn(named.id, await Array.fromAsync(this.chains.read(stream)));
    if (text) this.texts.set(keyOf(named), text);
    this.get(named);
  }

  private get(named: NamedText): WorldText {
    const text = this.texts.get(keyOf(named));
    if (text) return text;
    throw new Damage(`The world's state or code ${named.id} is missing, or is not the one that the run names.`);
  }
}
