import { setImmediate } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { openExport } from '@greenroom/audit';
import { Bus, EventLog } from '@greenroom/backend';
import { Histories, type Answer, type Asked } from '@greenroom/contracts';

/** As base64, a part still fits in one NATS message, whose default limit is 1 MiB. */
const PART_BYTES = 2 ** 18;

/** Opens exports. Every stream of an opened run is written here, once, and by no other service. */
@Controller()
export class ExportsController {
  constructor(
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  @MessagePattern(Histories.openExport)
  async open(asked: Asked<typeof Histories.openExport>): Answer<typeof Histories.openExport> {
    return { runId: await openExport(this.log, asked.caller, () => this.download(asked), asked.input.key) };
  }

  private async *download({ caller, input }: Asked<typeof Histories.openExport>): AsyncGenerator<Buffer> {
    const part = Histories.uploadPart(input.uploadId);
    for (let start = 0; start < input.bytes; start += PART_BYTES) {
      yield Buffer.from(await this.bus.ask(part, caller, { start, end: start + PART_BYTES }), 'base64');
      // The embedded bus answers without I/O, so without this pause verifying would block every other request.
      await setImmediate();
    }
  }
}
