// Which key chooses which class.

const KEYS = [..."1234567890abcdefgijklopqrtvwxyz"]; // Digits, then the letters that no action has.

/** A class called "0", "1.0" or "2 stars" has that digit. The others take the free keys in order. */
export function classKeys(names) {
  const digits = names.map((name) => name.match(/^(\d)(\.0)?($|[\s:])/)?.[1]);
  const holder = (digit) => (names.includes(digit) ? names.indexOf(digit) : digits.indexOf(digit));
  const free = KEYS.filter((key) => !digits.includes(key));
  return digits.map((digit, place) => (digit && holder(digit) === place ? digit : free.shift()));
}
