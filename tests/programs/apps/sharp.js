const sharp = require('sharp');

sharp({ create: { width: 64, height: 32, channels: 3, background: 'teal' } })
  .resize(16)
  .png()
  .toBuffer({ resolveWithObject: true })
  .then(({ info }) => console.log(info));
