'use strict';
// The probability distributions that a histogram's statistics need. "DLMF" is dlmf.nist.gov.

const PRECISION = 1e-15;
const TINY = 1e-300;

/** @type {(x: number) => number} Stirling's series, DLMF 5.11.1, after a shift to where it is exact. */
function logGamma(x) {
  if (x < 16) return logGamma(x + 1) - Math.log(x);
  const series = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188].reduce(
    (sum, term, k) => sum + term / x ** (2 * k + 1),
    0,
  );
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** @type {(numerator: (n: number) => number) => number} 1 + d(1) / (1 + d(2) / (1 + ...)), by Lentz's method. */
function continuedFraction(numerator) {
  let [value, upper, lower] = [1, 1, 0];
  for (let n = 1, step = 0; Math.abs(step - 1) > PRECISION; n++) {
    lower = 1 / (1 + numerator(n) * lower || TINY);
    upper = 1 + numerator(n) / upper || TINY;
    step = upper * lower;
    value *= step;
  }
  return value;
}

/** @type {(x: number, a: number, b: number) => number} The regularized incomplete beta function, DLMF 8.17.22. */
function betaCdf(x, a, b) {
  if (x <= 0 || x >= 1) return Number(x >= 1);
  const isFlipped = x > (a + 1) / (a + b + 2);
  const [y, p, q] = isFlipped ? [1 - x, b, a] : [x, a, b];
  const front = Math.exp(p * Math.log(y) + q * Math.log1p(-y) + logGamma(p + q) - logGamma(p) - logGamma(q)) / p;
  /** @param {number} n */
  function numerator(n) {
    const m = Math.floor(n / 2);
    return ((n % 2 === 0 ? m * (q - m) : -(p + m) * (p + q + m)) * y) / ((p + n - 1) * (p + n));
  }
  const tail = front && front / continuedFraction(numerator);
  return isFlipped ? 1 - tail : tail;
}

/** @type {(z: number) => number} The chance that a standard normal value is further from 0. DLMF 7.6.2 and 7.9.1. */
function normalTails(z) {
  const x = Math.abs(z) / Math.SQRT2;
  const scale = Math.exp(-x * x) / Math.sqrt(Math.PI);
  if (x > 2) return scale / x / continuedFraction((n) => n / (2 * x * x));
  let sum = 0;
  for (let n = 0, term = x; term > PRECISION * sum; term *= (2 * x * x) / (2 * ++n + 1)) sum += term;
  return 1 - 2 * scale * sum;
}

/** @type {(t: number, freedom: number) => number} The same for Student's t. */
const studentTails = (t, freedom) => betaCdf(freedom / (freedom + t * t), freedom / 2, 0.5);

/** @type {(holds: (x: number) => boolean, low: number, high: number, isInteger?: boolean) => number} The least x for which it holds. */
function bisect(holds, low, high, isInteger = false) {
  for (let [below, above] = [low, high]; ; ) {
    const middle = isInteger ? Math.floor((below + above) / 2) : (below + above) / 2;
    if (!(middle > below && middle < above)) return above;
    if (holds(middle)) above = middle;
    else below = middle;
  }
}

/** @type {(confidence: number, freedom: number) => number} How many standard errors an interval reaches to each side. */
const studentReach = (confidence, freedom) => bisect((t) => studentTails(t, freedom) <= 1 - confidence, 0, 1e17);

/** @type {(chance: number, trials: number, p: number) => number} The least number of successes whose CDF is at least the chance. */
const binomialQuantile = (chance, trials, p) =>
  bisect((k) => betaCdf(1 - p, trials - k, k + 1) >= chance, -1, trials, true);

module.exports = { betaCdf, binomialQuantile, normalTails, studentReach, studentTails };
