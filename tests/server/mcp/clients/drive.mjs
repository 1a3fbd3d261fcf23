// Connects an official MCP client, makes the calls in its argument at once, and prints what it saw.

import { pathToFileURL } from "node:url";
import * as modern from "@modelcontextprotocol/client";
import * as modernStdio from "@modelcontextprotocol/client/stdio";
import * as classic from "@modelcontextprotocol/sdk/client/index.js";
import * as classicStdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as classicHttp from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

/**
 * @type {{ protocol: string, calls: [string, Record<string, unknown>][], url: string | null,
 *   token: string, command: string, cwd: string, roots: string[] }}
 */
const job = JSON.parse(process.argv.at(-1) ?? "");
const identity = { name: "test", version: "1" };
const program = { command: job.command, args: ["mcp"], cwd: job.cwd };
const capabilities = { roots: {} };
const listRoots = () => ({ roots: job.roots.map((root) => ({ uri: pathToFileURL(root).href })) });
const http = { requestInit: { headers: { Authorization: `Bearer ${job.token}` } } };

async function connectClassic() {
  /** @type {import("@modelcontextprotocol/sdk/shared/transport.js").Transport} */
  const transport = job.url
    ? new classicHttp.StreamableHTTPClientTransport(new URL(job.url), http)
    : new classicStdio.StdioClientTransport(program);
  // This client tells the agreed version only to its transport.
  let protocol = "";
  const tell = transport.setProtocolVersion?.bind(transport);
  transport.setProtocolVersion = (version) => {
    protocol = version;
    tell?.(version);
  };
  const client = new classic.Client(identity, { capabilities });
  client.setRequestHandler(ListRootsRequestSchema, listRoots);
  await client.connect(transport);
  return { client, protocol };
}

async function connectModern() {
  const client = new modern.Client(identity, {
    capabilities,
    versionNegotiation: { mode: { pin: job.protocol } },
  });
  client.setRequestHandler("roots/list", listRoots);
  await client.connect(
    job.url
      ? new modern.StreamableHTTPClientTransport(new URL(job.url), http)
      : new modernStdio.StdioClientTransport(program),
  );
  return { client, protocol: client.getNegotiatedProtocolVersion() };
}

const { client, protocol } = await (job.protocol < "2026" ? connectClassic() : connectModern());
const { tools } = await client.listTools();
const results = await Promise.all(
  job.calls.map(([name, given]) => client.callTool({ name, arguments: given })),
);
const instructions = client.getInstructions();
console.log(JSON.stringify({ protocol, instructions, tools: tools.length, results }));
await client.close();
