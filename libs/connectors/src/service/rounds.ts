/**
 * Works out which calls went out together, from the order in which calls and their responses are shown. `until` needs
 * to know: a call that was made before the condition's response came is still forbidden.
 */
export class Rounds<Call extends { parallel?: boolean }> {
  /** The calls since the last response. */
  private open: Call[] = [];
  private readonly places = new Map<Call, { round: Call[]; index: number }>();

  asked(call: Call): void {
    this.places.set(call, { round: this.open, index: this.open.push(call) - 1 });
  }

  /** Marks the later calls of its round. A call that gets no response marks none, since its end is unknown. */
  answered(call: Call): void {
    const { round = [], index = 0 } = this.places.get(call) ?? {};
    for (let next = index + 1; next < round.length && !round[next]!.parallel; next++) round[next]!.parallel = true;
    this.close();
  }

  /** Whether no response has come since the call. */
  isOpen(call: Call): boolean {
    return this.places.get(call)?.round === this.open;
  }

  /** Whatever is asked from now on is of another round. */
  close(): void {
    this.open = [];
  }
}
