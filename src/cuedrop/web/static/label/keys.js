// Which key was pressed, and which chooses which class.

const DIGITS = [..."1234567890"];
const LETTERS = [..."abcdefgijklopqrtvwxyz"]; // Those that no action has.

/**
 * In lower case. A letter of another alphabet, as on a Cyrillic layout, stands for the Latin letter
 * on the same key. A digit's key stands for its digit, though a French layout wants Shift for that.
 */
export function keyOf({ key, code, shiftKey }) {
  const isOtherLetter = /^[\p{L}\p{M}]$/u.test(key) && !/[a-z]/i.test(key);
  if (isOtherLetter && code.startsWith("Key")) return code.at(-1).toLowerCase();
  return code.startsWith("Digit") && !shiftKey && !/\d/.test(key) ? code.at(-1) : key.toLowerCase();
}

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
