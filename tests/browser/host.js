// Puts one file on a static web host of the test's own.

import { once } from "node:events";
import http from "node:http";

export async function hosted(context, page, onRequest = () => {}) {
  const server = http.createServer((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(page),
  );
  server.on("request", onRequest);
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/page.html`;
}
