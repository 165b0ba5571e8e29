export type { FieldPolicy, Policy } from "./policy/types.js";
