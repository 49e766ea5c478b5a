/** How often the judge and a person said pass or fail of the same thing. */
export interface Confusion {
  truePasses: number;
  trueFailures: number;
  /** The judge passed what the person failed. */
  falsePasses: number;
  falseFailures: number;
}

export const noPairs = (): Confusion => ({ truePasses: 0, trueFailures: 0, falsePasses: 0, falseFailures: 0 });

export function cellOf(judgePassed: boolean, personPassed: boolean): keyof Confusion {
  if (judgePassed) return personPassed ? 'truePasses' : 'falsePasses';
  return personPassed ? 'falseFailures' : 'trueFailures';
}

/** Accuracy and Cohen's kappa. Kappa is undefined when both only ever gave one and the same answer. */
export function agreementOf(confusion: Confusion): { compared: number; accuracy?: number; kappa?: number } {
  const { truePasses, trueFailures, falsePasses, falseFailures } = confusion;
  const compared = truePasses + trueFailures + falsePasses + falseFailures;
  if (!compared) return { compared };
  const accuracy = (truePasses + trueFailures) / compared;
  const judgePasses = (truePasses + falsePasses) / compared;
  const personPasses = (truePasses + falseFailures) / compared;
  const byChance = judgePasses * personPasses + (1 - judgePasses) * (1 - personPasses);
  return { compared, accuracy, kappa: byChance === 1 ? undefined : (accuracy - byChance) / (1 - byChance) };
}
