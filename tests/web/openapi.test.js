// Real replies must fit openapi.yaml, and hold no member that it leaves out.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";
import { BROKEN, NEWER, SUM, Tree, projectFile } from "./server.js";

const REQUESTS = {
  "/api/v1/search": ["full=total&maxresults=2&maxhitsperfile=1&start=0&sort=relevancy", "def=sum&symbol=a&type=ll&projects=t", "path=broken"],
  "/api/search": ["q=op:add&context=1&total=lines&lines=1&limit=1&start=1", "q=verdict:invalid&cause=", "full=a&defs=a&refs=a&path=sum&type=ll&project=t&sort=lastmodtime&file=t/sum.ll"],
  "/api/match": ["pattern=zext(icmp(%25x,_))&where=lang:ll&ordered=true&poison_lanes=true&file=t/sum.ll&start=0&limit=1&lines=1&context=1&total=none"],
  "/api/xref": ["path=t/sum.ll&line=7&column=3&start=0&limit=1", "path=t/sum.bc&part=&name=total&function=sum&version=&near=9"],
  "/api/names": ["path=t/sum.ll&part=&version=&start=1&limit=8"],
  "/api/file": ["path=t/broken.ll&part=", "path=t/sum.bc", "path=t/newer.ll", "path=t/picture.png", "path=t/more/lint.ll"],
  "/raw/{path}": ["part="],
  "/api/files": ["path=t&start=0&limit=3"],
  "/api/diagnostics": ["path=t&verdict=invalid&status=unexpected&rule=&start=0&limit=1"],
  "/api/rules": ["start=0&limit=1"],
  "/api/checks": ["family=dominance&intrinsic=&covered=true&start=0&limit=1"],
  "/api/disagreements": ["cause=&start=0&limit=1"],
  "/api/lint": ["rule=&start=0&limit=1"],
  "/api/intrinsic": ["name=umin&path=t", "name=abs"],
  "/api/top": ["subject=op&q=lang:ll&start=0&limit=2", ""],
  "/api/overview": [""],
  "/api/complete": ["word=op:ze&pattern=false"],
  "/healthz": [""],
};

const tree = new Tree({
  "t/sum.ll": SUM,
  "t/declared.ll": "declare i8 @llvm.abs.i8(i8, i1)\n",
  "t/broken.ll": BROKEN,
  "t/more/lint.ll": projectFile("tests/cases/dead-checks.ll"),
  "t/newer.ll": NEWER,
  "t/picture.png": "\x89PNG\0\0",
  "Verifier.cpp": 'void Verifier::verifyDominatesUse() {\n  Check(ok, "Instruction does not dominate all uses!");\n}\n',
});
const document = parse(projectFile("tools/irscan/serve/openapi.yaml").toString());
const resolved = (node) => (node.$ref ? node.$ref.split("/").slice(1).reduce((at, name) => at[name], document) : node);
let server;

before(async () => {
  tree.assemble("t/sum.bc", SUM);
  server = await tree.serve(["t", "--source", "Verifier.cpp", "--llvm", "builtin", "--llvm", "19"]);
});
after(() => tree.remove());

/** A copy in which the schema of each value forbids the members that it does not name. */
function closed(schema, isValue = true) {
  const copy = { ...schema, ...(isValue && { unevaluatedProperties: false }) };
  if (schema.items) copy.items = closed(schema.items);
  if (schema.additionalProperties) copy.additionalProperties = closed(schema.additionalProperties);
  if (schema.properties) copy.properties = closedEach(schema.properties, true);
  return copy;
}

function closedEach(schemas, areValues) {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, closed(schema, areValues)]));
}

function faultsOf(response, reply) {
  const { schema } = resolved(response).content[reply.headers["content-type"].split(";")[0]];
  const ajv = new Ajv({ strictTypes: false, keywords: ["components"] });
  const components = { schemas: closedEach(document.components.schemas, false) };
  return ajv.validate({ ...closed(schema), components }, reply.json ?? reply.text) ? "" : ajv.errorsText();
}

test("the server gives the file, which describes every route", async () => {
  assert.deepEqual(parse((await server.send("/openapi.yaml")).text), document);
  const routes = [...projectFile("tools/irscan/serve/site.cpp").toString().matchAll(/\{"(\/[\w/]+)", \w+_route\}/g)];
  assert.deepEqual(Object.keys(document.paths).sort(), [...routes.map(([, path]) => path), "/raw/{path}"].sort());
});

for (const [path, { get: operation }] of Object.entries(document.paths)) {
  test(`${path} replies as described`, async () => {
    const address = path.replace("{path}", "t/sum.ll");
    for (const query of REQUESTS[path]) {
      const reply = await server.send(`${address}?${query}`);
      assert.equal(reply.status, 200, reply.text);
      assert.equal(faultsOf(operation.responses[200], reply), "", query);
    }
    const refusal = await server.send(address, { method: "DELETE" });
    assert.equal(faultsOf(operation.responses.default, refusal), "");

    const described = (operation.parameters ?? []).map(resolved).filter((one) => one.in === "query");
    const tried = new URLSearchParams(REQUESTS[path].join("&"));
    assert.deepEqual(new Set(described.map(({ name }) => name)), new Set(tried.keys()));
    for (const { name } of described) {
      const reply = await server.send(`${address}?${REQUESTS[path][0]}&${name}=${"x".repeat(2001)}`);
      assert.match(reply.json.error, new RegExp(`^'${name}' may have at most 2000 bytes`), "the route must read it");
    }
  });
}

test("the check notices a member that is missing or not described", async () => {
  const reply = await server.send("/api/search?q=total");
  const response = document.paths["/api/search"].get.responses[200];
  reply.json.files[0].lines[0].extra = 1;
  assert.match(faultsOf(response, reply), /unevaluated/);
  delete reply.json.files[0].lines[0].hits;
  assert.match(faultsOf(response, reply), /hits/);
});
