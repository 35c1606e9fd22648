import('vite').then(async ({ build }) => {
  const { output } = await build({ logLevel: 'error', build: { write: false } });
  for (const file of output) console.log(file.fileName, file.code ?? file.source);
});
