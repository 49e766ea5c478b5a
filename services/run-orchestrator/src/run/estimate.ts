import {
  CHARACTERS_PER_TOKEN,
  type Estimate,
  type RunOptions,
  type ScenarioOutline,
  type Tokens,
  type Usage,
} from '@greenroom/contracts';
import { addSpend, conversationCount, NO_SPEND, pricesOf, type Priced } from '@greenroom/history';
import { multipliersOf } from './define.ts';

/** What a typical conversation is assumed to take, in turns and tokens. */
const TYPICAL = { freeTurns: 5, customerMessage: 40, agentReply: 100, prompt: 420, verdict: 90 };
const TURN = TYPICAL.customerMessage + TYPICAL.agentReply;

export function estimate(scenarios: ScenarioOutline[], run: Priced, options: RunOptions): Estimate {
  const multipliers = multipliersOf(options, 1);
  let spend = NO_SPEND;
  let conversations = 0;
  for (const [side, { agent }] of run.versions.entries()) {
    const prices = pricesOf(run, side);
    const agentSize = JSON.stringify([agent.instructions, agent.tools]).length;
    for (const scenario of scenarios) {
      const count = conversationCount({ channels: scenario.channels, scripted: scenario.isFullyScripted }, multipliers);
      spend = addSpend(spend, usageOf(scenario, agentSize, count), prices);
      conversations += count;
    }
  }
  return { scenarios: scenarios.length, conversations, ...spend };
}

function usageOf(scenario: ScenarioOutline, agentSize: number, count: number): Usage {
  const { scriptLength, judgedCriteria } = scenario;
  const turns = Math.min(scenario.maxTurns, scriptLength + (scenario.isFullyScripted ? 0 : TYPICAL.freeTurns));
  const calls = (number: number, promptSize: number, otherInput: number, output: number): Tokens => ({
    calls: count * number,
    input: count * Math.round(number * (promptSize / CHARACTERS_PER_TOKEN + otherInput)),
    output: count * number * output,
  });
  const meanHistory = (TURN * turns) / 2;
  return {
    agent: calls(turns, agentSize, meanHistory, TYPICAL.agentReply),
    customer: calls(turns - scriptLength, scenario.briefSize, TYPICAL.prompt + meanHistory, TYPICAL.customerMessage),
    judge: calls(
      Math.sign(judgedCriteria),
      agentSize + scenario.criteriaSize,
      TYPICAL.prompt + TURN * turns,
      TYPICAL.verdict * judgedCriteria,
    ),
  };
}
