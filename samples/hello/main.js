#!/usr/bin/env node
import { readFileSync } from 'node:fs';

const [name = 'stranger'] = process.argv.slice(2);
const greeting = readFileSync(new URL('greeting.txt', import.meta.url), 'utf8');
process.stdout.write(greeting.replace('{name}', () => name));
