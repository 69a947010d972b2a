import { modelServer } from "../support/model-server.ts";

const [count, latencyMilliseconds] = process.argv.slice(2).map(Number);
const servers = await Promise.all(Array.from({ length: count! }, () => modelServer({ latencyMilliseconds })));
console.log(`${servers.map(({ address }) => address).join(" ")} are ready`);
