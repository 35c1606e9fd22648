// Each request waits two seconds, and none waits for another.
const port = Number(process.env.PORT ?? 8000);

const server = new node.http.Server((message) => {
  setTimeout(() => {
    message.sendHeader(200, [['Content-Type', 'text/plain']]);
    message.sendBody('Hello World\n');
    message.finish();
  }, 2000);
});
server.listen(port);

puts(`Listening on http://localhost:${server.address().port}/`);
