import { go, inTree } from "../place";
import { follow } from "./commands";
import { nearestCall } from "./nodes";
import { goToOriginOfRow } from "./throws";
import type { RowActions } from "./TreeRow";

export const rowActions: RowActions = {
  follow(object, node) {
    const call = nearestCall(node);
    if (call) follow(object, call.id);
  },
  origin: goToOriginOfRow,
  show: (id) => go(inTree(id)),
};
