function isPrime(number) {
  for (let divisor = 2; divisor * divisor <= number; divisor++) {
    if (number % divisor === 0) return false;
  }
  return number > 1;
}

self.onmessage = ({ data: { from, to } }) => {
  let count = 0;
  for (let number = from; number < to; number++) {
    if (isPrime(number)) count++;
  }
  postMessage(count);
};
