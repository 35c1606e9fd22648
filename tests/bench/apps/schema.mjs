import Ajv from 'ajv';
import { load } from 'js-yaml';

const validate = new Ajv().compile({ type: 'object', required: ['name'], properties: { port: { type: 'integer' } } });
console.log(validate(load(process.argv[2] ?? 'name: web\nport: 80')));
