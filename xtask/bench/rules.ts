// Rules with every kind of condition, of which two apply. The benchmark sets the count.

import { expect, rule, type Rule } from "leet";

const COUNT = 10;
const check = () => expect(true).toBe(true);

const kinds: ((number: number) => Partial<Rule<unknown>>)[] = [
  (number) => ({ each: { role: "button", name: `Absent ${number}` } }),
  (number) => ({ each: { role: "link", name: new RegExp(`^absent ${number}\\b`, "i") } }),
  (number) => ({ each: { text: new RegExp(`Absent text ${number}`) } }),
  (number) => ({ each: { role: "button", in: { role: "dialog", name: `Absent ${number}` } } }),
  (number) => ({ each: { role: "checkbox", in: { role: "row", name: `Absent ${number}` } } }),
  (number) => ({ when: [{ role: "link" }, { id: `absent-${number}` }, { no: { role: "alert" } }] }),
  (number) => ({ each: { role: "link" }, when: { address: `/absent/${number}` } }),
  (number) => ({ after: { action: "click", target: { name: `Absent ${number}` } } }),
];

rule({ id: "count", each: { role: "status", name: "Count" }, check });
rule({ id: "click", after: { action: "click" }, check });
for (let number = 2; number < COUNT; number++) {
  rule({ id: `rule-${number}`, ...kinds[number % kinds.length](number), check });
}
