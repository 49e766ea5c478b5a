import { describe, expect, it } from '@jest/globals';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { usesOperatorAccount } from './endpoint.ts';

describe("parameters on the operator's account", () => {
  const operator = { OPENAI_BASE_URL: 'https://router.example/v1', GREENROOM_MODEL: 'house' };
  const rerouted = { model: 'house', parameters: { temperature: 0, models: ['dearer'] } };

  it('lets a tenant tune sampling, and choose nothing else', () => {
    expect(usesOperatorAccount('acme', { model: 'house', parameters: { temperature: 0 } }, operator)).toBe(true);
    expect(() => usesOperatorAccount('acme', rerouted, operator)).toThrow('takes no `models`');
  });

  it('leaves the operator, and a tenant with its own key, free', () => {
    expect(usesOperatorAccount(OPERATOR_TENANT, rerouted, operator)).toBe(true);
    expect(usesOperatorAccount('acme', { ...rerouted, apiKey: 'secret:own' }, operator)).toBe(false);
  });
});
