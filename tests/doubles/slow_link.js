// A ProxyCommand for ssh that holds all bytes back for a while, in each direction.
// Usage: node slow_link.js HOST PORT MILLISECONDS
import { connect } from "node:net";

const [host, port, delay] = process.argv.slice(2);
const socket = connect({ host, port: Number(port), noDelay: true });

function carry(from, to) {
  from.on("data", (bytes) => setTimeout(() => to.write(bytes), Number(delay)));
  from.on("end", () => setTimeout(() => process.exit(), Number(delay)));
}

carry(process.stdin, socket);
carry(socket, process.stdout);
