export interface Item {
  name: string;
  pence: number;
}

export class Cart {
  private items: Item[] = [];

  add(item: Item): void {
    if (item.pence < 0) {
      throw new RangeError("Nothing costs less than nothing");
    }
    this.items.push(item);
  }

  // Never used, like the comment in it.
  remove(name: string): void {
    const at = this.items.findIndex((item) => item.name === name);

    // It may be gone already.
    if (at >= 0) this.items.splice(at, 1);
  }

  total(code?: string): number {
    let sum = 0;
    for (const { pence } of this.items) sum += pence;
    switch (code) {
      case "HALF":
        return sum / 2;
      case "FREE":
        return 0;
      default:
        return sum > 1000 ? sum - 100 : sum;
    }
  }
}

export function inWords(pence: number): string {
  return `£${(pence / 100).toFixed(2)} 🍵`;
}

export function inEuros(pence: number): string {
  const rate = 1.2;
  return `€${((pence * rate) / 100).toFixed(2)}`;
}
