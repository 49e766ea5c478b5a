import { Injectable } from '@nestjs/common';
import { DocumentStore, type Collection } from '@greenroom/backend';

export interface Receipt {
  /** The hash of the request. */
  request: string;
  expiresAt: number;
  /** Absent while the request is being served. The body is encrypted, since it may hold a new key. */
  answer?: { status: number; type?: string; body: string };
  /** The id of what the answer is about, such as a run. */
  subject?: string;
  /** The answer was erased with its run. The receipt stays, so that a repeated request does not start another run. */
  isErased?: boolean;
}

export const RECEIPTS: Collection<Receipt> = 'idempotency';
const PAGE = 200;

@Injectable()
export class Receipts {
  constructor(private readonly documents: DocumentStore) {}

  async eraseAnswersAbout(tenant: string, subject: string): Promise<void> {
    for (let found = PAGE; found === PAGE;) {
      const page = await this.documents.list(tenant, RECEIPTS, { where: { subject }, limit: PAGE });
      const erasing = page.map(({ key, version, value: { request, expiresAt } }) =>
        this.documents.put(tenant, RECEIPTS, {
          key,
          version: version + 1,
          value: { request, expiresAt, isErased: true },
        }),
      );
      found = (await Promise.all(erasing)).length;
    }
  }
}
