// Lists the most frequent words of a file, or of standard input.
import { readFileSync } from 'node:fs';
import chalk from 'chalk';
import { program } from 'commander';

program
  .name('word-count')
  .argument('[file]', 'the text to read (default: standard input)')
  .option('-n, --top <count>', 'how many words to list', '10')
  .action((file, { top }) => {
    const counts = new Map();
    for (const [word] of readFileSync(file ?? 0, 'utf8')
      .toLowerCase()
      .matchAll(/\p{L}+/gu)) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const ranked = [...counts].sort(([, one], [, other]) => other - one);
    for (const [word, count] of ranked.slice(0, Number(top))) console.log(`${chalk.bold(count)} ${word}`);
  })
  .parse();
