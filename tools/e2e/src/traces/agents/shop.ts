import { join } from 'node:path';
import { ROOT } from '@greenroom/testing';

export const SHOPS = join(ROOT, 'tools', 'e2e', 'src', 'traces', 'agents');
export const AI_SDK_SHOP = join(SHOPS, 'ai-sdk-shop.ts');

/** How to talk to each of the shops in this folder. */
export const SHOP_API = {
  request: { body: { thread: '{{sessionId}}', text: '{{message}}' } },
  reply: { text: 'answer' },
};
