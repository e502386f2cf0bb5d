// node main.js [FILE.onnx]
import { readFile } from "node:fs/promises";
import { demo } from "./demo.js";

const path = process.argv[2] ?? "hvt.onnx";
const model = await readFile(path);
const manifest = JSON.parse(await readFile(path.replace(/onnx$/i, "manifest.json"), "utf8"));
await demo(model, manifest, console.log);
