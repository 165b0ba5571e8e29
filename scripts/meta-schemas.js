// Compiles Ajv's meta-schemas, since doing so at run time would cost more than linting hundreds of tools.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";

const FOLDER = "node_modules/ajv/dist/refs";

/**
 * A meta-schema that judges one schema object and not its subschemas. argproof walks those itself,
 * which also reaches the ones that only a `$ref` leads to.
 */
function readShallow(file) {
  return JSON.parse(readFileSync(join(FOLDER, file), "utf8"), (_, node) => {
    const recurs = node?.$ref === "#" || node?.$recursiveRef === "#" || node?.$dynamicRef === "#meta";
    return recurs ? { type: ["object", "boolean"] } : node;
  });
}

export function compileMetaSchemas(outFile) {
  const ajv = new Ajv({
    meta: false,
    validateSchema: false,
    validateFormats: false,
    strict: false,
    allErrors: true,
    inlineRefs: false,
    code: { source: true },
  });
  const files = readdirSync(FOLDER, { recursive: true }).filter((file) => /-(20|draft-).*\.json$/.test(file));
  const schemas = files.map(readShallow);
  const named = (name) => schemas.find(({ $id }) => $id.includes(`${name}/schema`));

  // The specifications only recommend that an enum has members, and that they differ.
  for (const name of ["draft-06", "draft-07"]) named(name).properties.enum = { type: "array" };
  // Ajv has no draft 4, which differs from 6 in its exclusive bounds and in lacking some keywords.
  const flag = { type: "boolean" };
  const properties = { ...named("draft-06").properties, exclusiveMinimum: flag, exclusiveMaximum: flag };
  schemas.push({ ...named("draft-06"), $id: "http://json-schema.org/draft-04/schema#", properties });

  ajv.addSchema(schemas);
  const dialects = { 4: "draft-04", 6: "draft-06", 7: "draft-07", 2019: "2019-09", 2020: "2020-12" };
  const exported = Object.entries(dialects).map(([dialect, name]) => [`draft${dialect}`, named(name).$id]);
  const code = standaloneCode(ajv, Object.fromEntries(exported));
  // Only the names of types are compared, and the library's bundle must not mention Ajv's runtime.
  writeFileSync(outFile, code.replace('require("ajv/dist/runtime/equal").default', "Object.is"));
}
