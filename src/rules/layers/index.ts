import type { Rule } from "../rule.js";
import { layersDisagree } from "./layers-disagree.js";
import { rejectionOverwritten } from "./rejection-overwritten.js";
import { schemaRewritten } from "./schema-rewritten.js";

export const LAYER_RULES: Rule[] = [rejectionOverwritten, layersDisagree, schemaRewritten];
