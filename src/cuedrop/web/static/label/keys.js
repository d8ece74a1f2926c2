// Which key chooses which class.

const DIGITS = [..."1234567890"];
const LETTERS = [..."abcdefgijklopqrtvwxyz"]; // Those that no action has.

/**
 * A class called "0", "1.0" or "2 stars" has that digit. The others take the free keys in order,
 * except that a letter which names a class is never the key of another.
 */
export function classKeys(names) {
  const digits = names.map((name) => name.match(/^(\d)(\.0)?($|[\s:])/)?.[1]);
  const holder = (digit) => (names.includes(digit) ? names.indexOf(digit) : digits.indexOf(digit));
  const spelled = names.map((name) => name.toLowerCase());
  const freeDigits = DIGITS.filter((key) => !digits.includes(key));
  const freeLetters = LETTERS.filter((key) => !spelled.includes(key));
  return digits.map((digit, place) => {
    if (digit && holder(digit) === place) return digit;
    return freeDigits.shift() ?? LETTERS.find((key) => spelled.indexOf(key) === place) ?? freeLetters.shift();
  });
}
