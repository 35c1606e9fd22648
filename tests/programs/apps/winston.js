const { createLogger, format, transports } = require('winston');

const logger = createLogger({
  format: format.combine(format.splat(), format.json()),
  transports: new transports.Console(),
});
logger.child({ request: 7 }).info('paid %d', 42);
