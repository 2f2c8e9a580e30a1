// Writes the types of a scene from its schema.
import { compile } from "json-schema-to-typescript";
import { readFileSync, writeFileSync } from "node:fs";
import { URL } from "node:url";

const schema = JSON.parse(readFileSync(new URL("../docs/scene.schema.json", import.meta.url), "utf8"));
// A program works out its own expressions, and has no files to name.
schema.definitions.number = { title: "Real", type: "number" };
schema.properties.bodies.type = "array";
Object.assign(schema, { title: "Scene", description: "A scene file. docs/scenes.md explains each key." });

const types = await compile(schema, "Scene", { ignoreMinAndMaxItems: true, bannerComment: "" });
writeFileSync(new URL("src/scene.ts", import.meta.url), types);
