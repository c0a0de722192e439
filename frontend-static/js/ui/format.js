// Numbers, dates and names as text.

/** "1 page", "1,200 pages". */
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** "87%". Only the whole is 100%. */
export function percent(share) {
  return `${Math.floor(share * 100 + 1e-6)}%`;
}

export function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "Mar 4, 2026", in the reader's own way of writing dates unless `locale` names one. */
export function day(timestamp, locale) {
  return new Date(timestamp).toLocaleDateString(locale, { dateStyle: "medium" });
}

/** For sorting: "Lease 2" comes before "Lease 10". */
export const compareNames = new Intl.Collator(undefined, { numeric: true }).compare;
