export * from './connector.ts';
export * from './connectors.ts';
export { gap, unanswered, unansweredWithinLimit, withMeaning, withMeanings } from './acts.ts';
export { requestIn, thinkingIn } from './model-output.ts';
export { spokenByModel, thoughtByModel } from './model-text.ts';
export { ReportReader } from './service/reported-calls.ts';
export { actsOfCall, covers, heldCalls } from './service/seen-calls.ts';
export * from './tool-token.ts';
export * from './traits.ts';
