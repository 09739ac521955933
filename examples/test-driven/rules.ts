import { expect, rule } from "leet";

// Rules do not heal, so these queries are loose enough for every version.
const book = { role: "button", name: /^Book/ };
const booking = { role: "listitem" };

export const roomIsBigEnough = rule({
  id: "room-is-big-enough",
  why: "A room that is too small for the meeting should not be on offer.",
  each: { role: ["row", "article"], has: { ...book, enabled: true } },
  check: ({ widget, ui }) => {
    const seats = parseInt(widget.get({ role: "text", name: /^\d+ seats$/ }).text);
    const people = Number(ui.get({ role: "spinbutton" }).value);
    expect(seats, "the number of seats").toBeGreaterThanOrEqual(people);
  },
});

export const bookingIsListed = rule({
  id: "booking-is-listed",
  why: "Each click should make exactly one booking.",
  after: { action: "click", target: book },
  check: ({ before, ui }) =>
    expect(ui.count(booking), "the number of bookings").toBe(before.count(booking) + 1),
});
