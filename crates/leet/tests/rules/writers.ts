import { expect, rule } from "leet";

for (const name of [
  "Form",
  "Pop-up",
  "Fetch",
  "Beacon",
  "Worker",
  "Worker socket",
  "Service worker",
  "Socket",
  "Frame",
]) {
  rule({
    id: name.replace(" ", "-"),
    when: { role: "button", name },
    act: async ({ app }) => {
      await app.click({ name });
      // Waits, in vain, for long enough that a pop-up or worker gets to write.
      await app.click({ role: "button", name: "Never there" });
    },
    check: () => expect(true).toBe(true),
  });
}
