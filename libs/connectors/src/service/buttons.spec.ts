import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { Agent } from '@greenroom/definitions';
import type { Json } from '@greenroom/json';
import { buttonsAsActs, cardsAsActs } from './buttons.ts';

const agent = { ignore: ['sku'] } as Agent;

it.each<[string, Json, object[]]>([
  ['texts', ['Yes', 7], [{ label: 'Yes' }, { label: '7' }]],
  ['a title and a payload', [{ title: 'Yes', payload: '/affirm' }], [{ label: 'Yes', payload: '/affirm' }]],
  ['a payload that is an object', { text: 'Buy', data: { id: 7 } }, [{ label: 'Buy', payload: '{"id":7}' }]],
  ['rows', [[{ text: 'A', callback_data: 'a' }], ['B']], [{ label: 'A', payload: 'a' }, { label: 'B' }]],
  [
    'a link',
    [{ type: 'web_url', title: 'Terms', url: 'https://a.example' }],
    [{ label: 'Terms', url: 'https://a.example' }],
  ],
  [
    'further words',
    [{ label: 'Go', hint: 'It is free', style: 'primary' }],
    [{ label: 'Go', description: 'It is free' }],
  ],
])('reads buttons from %s', (_, given, buttons) => {
  expect(buttonsAsActs(given, agent)).toEqual([{ kind: 'say', text: expect.any(String), buttons }]);
});

it("gives a card's words, and not what it is made of", () => {
  const plain = { id: 'c1', title: 'Shoe', color: 'red', price: 49, imageUrl: 'https://a.example/1.png', sku: 'x-1' };
  const adaptive = {
    type: 'AdaptiveCard',
    version: '1.5',
    body: [{ type: 'TextBlock', size: 'Large', text: 'Your order' }],
    actions: [{ type: 'Action.Submit', title: 'Cancel it', data: 'cancel' }],
  };
  expect(cardsAsActs([plain, adaptive], agent)).toEqual([
    { kind: 'say', text: 'Shoe\nred\n49', card: { title: 'Shoe', text: 'red\n49' } },
    {
      kind: 'say',
      text: 'Your order\n[Cancel it]',
      card: { text: 'Your order' },
      buttons: [{ label: 'Cancel it', payload: 'cancel' }],
    },
  ]);
});

it('has a gap for what has no words, and for too many buttons', () => {
  const unread = [{ kind: 'gap', gap: { cause: 'unread' } }];
  expect(cardsAsActs({ image: 'https://a.example/1.png' }, agent)).toMatchObject(unread);
  expect(buttonsAsActs([{ icon: 'cart', payload: 'buy' }], agent)).toMatchObject(unread);
  expect(buttonsAsActs(Array(1000).fill('Go'), agent)[0]).toMatchObject({ gap: { cause: 'cut' } });
  expect([...cardsAsActs([], agent), ...buttonsAsActs(null, agent)]).toEqual([]);
});

it('passes over no words, wherever a card holds them', async () => {
  const keys = [
    'title',
    'text',
    'label',
    'type',
    'image',
    'size',
    'action',
    'body',
    'buttons',
    'actions',
    'url',
    'other',
  ];
  const place = fc.array(fc.constantFrom<string | 0>(0, ...keys), { maxLength: 5 });
  const holdsWords = fc.property(place, (steps) => {
    const card = steps.reduce<Json>(
      (inner, key) => (key === 0 ? [inner] : { title: 'Shoe', [key]: inner }),
      'full refund',
    );
    expect(cardsAsActs(card, agent)).toContainEqual(
      expect.objectContaining({ text: expect.stringContaining('full refund') }),
    );
  });
  await fc.assert(holdsWords, { seed: 1, numRuns: 2000 });
});
