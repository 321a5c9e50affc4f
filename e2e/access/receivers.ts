import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";

/** An HTTP server that keeps what it is sent. `answer` gets each response and the number of its request. */
export async function startReceiver(answer = (response, _n) => void response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, headers, body: await text(request), at: Date.now() });
    answer(response, requests.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/hooks/secret-path`,
    requests,
    notices: () => requests.flatMap(({ body }) => JSON.parse(body).data.notices),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** An SMTP server that asks for a password, and quotes a wrong one back as a careless server might. */
export async function startMailServer() {
  const mails = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) =>
      password === "smtp-password" ? done(null, { user: username }) : done(new Error(password)),
    async onData(stream, { envelope }, done) {
      const [head, ...body] = (await text(stream)).split("\r\n\r\n");
      mails.push({
        to: envelope.rcptTo.map(({ address }) => address).join(),
        headers: head.split(/\r\n(?!\s)/),
        body: body.join("\n\n").replaceAll("=\r\n", ""),
      });
      done();
    },
  });
  // A sender that is killed resets its connection, which is an error here and expected by the tests.
  server.on("error", () => undefined);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const target = {
    kind: "email",
    host: "127.0.0.1",
    port: server.server.address().port,
    security: "none",
    user: "countersign",
    password: "smtp-password",
    from: "countersign@example.com",
  };
  return { target, mails, close: () => server.close() };
}
