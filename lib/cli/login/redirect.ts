// Where the browser comes back to after a sign-in: a port on loopback, or else an address pasted at the terminal.
import { createInterface } from "node:readline";
import { listen } from "../../server/http/listen";

const MINUTES = 10;

export async function awaitRedirect(state: string) {
  const { server, url } = await listen("127.0.0.1", 0);
  const pasted = createInterface({ input: process.stdin });
  let timer: NodeJS.Timeout | undefined;

  const answer = new Promise<URLSearchParams>((resolve, reject) => {
    /**
     * Any web page can make a browser call this port, so only an address with the right state
     * counts.
     */
    function take(address: string): boolean {
      const query = new URLSearchParams(address.trim().split("?")[1]);
      if (query.get("state") !== state) return false;
      resolve(query);
      return true;
    }
    const stranger = "That address is not the answer to this sign-in.";
    server.on("request", (request, response) => {
      const taken = take(request.url ?? "");
      response
        .writeHead(taken ? 200 : 400, { "content-type": "text/plain", connection: "close" })
        .end(taken ? "Go back to your terminal. You can close this page." : stranger);
    });
    pasted.on("line", (line) => take(line) || console.error(stranger));
    const late = new Error(`Nobody signed in within ${MINUTES} minutes. Run this again.`);
    timer = setTimeout(reject, MINUTES * 60_000, late);
  });

  function close() {
    clearTimeout(timer);
    pasted.close();
    // A browser opens connections ahead of need, which would keep the command running.
    server.close();
    setTimeout(() => server.closeAllConnections(), 200).unref();
  }
  return { uri: `${url}/signed-in`, answer, close };
}
