import { get } from "./api.js";
import { card, eventList } from "./parts.js";

export default function events() {
  const list = card("Latest events", "Changes of nodes, tables and regions, and every node's warnings");
  return { contents: [list], refresh: async () => list.show(eventList((await get("events")).events)) };
}
