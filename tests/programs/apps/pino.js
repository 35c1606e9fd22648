const transport = { target: 'pino-pretty', options: { ignore: 'time,pid,hostname' } };

require('pino')({ transport }).warn({ order: 7 }, 'late');
