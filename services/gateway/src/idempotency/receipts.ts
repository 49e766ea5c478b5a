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
  /** The id of the chat, suite or agent whose text the answer may hold. */
  owner?: string;
  /** The answer was erased with what it is about. The receipt stays, so that a repeated request does not start another run. */
  isErased?: boolean;
}

export const RECEIPTS: Collection<Receipt> = 'idempotency';
const PAGE = 200;

@Injectable()
export class Receipts {
  constructor(private readonly documents: DocumentStore) {}

  async eraseAnswersAbout(tenant: string, id: string, field: 'subject' | 'owner' = 'subject'): Promise<void> {
    for (let found = PAGE; found === PAGE;) {
      const page = await this.documents.list(tenant, RECEIPTS, { where: { [field]: id }, limit: PAGE });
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
