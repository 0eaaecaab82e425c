// The node's JSON endpoints, and the addresses of the pages.

/** The node answered, but with an error. */
export class Refusal extends Error {}

function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export async function get(endpoint, parameters = {}, patience = 6000) {
  const signal = AbortSignal.timeout(patience);
  const response = await fetch(`api/${endpoint}${query(parameters)}`, { signal });
  if (!response.ok) {
    throw new Refusal(await response.text());
  }
  return response.json();
}

/** The page that the address names, and its parameters. */
export function place() {
  const [, page, search] = location.hash.match(/^#\/([^?]*)\??(.*)/s) ?? [];
  return { page, parameters: Object.fromEntries(new URLSearchParams(search)) };
}

/** The time range goes along from page to page. */
export const link = (page, parameters = {}) =>
  `#/${page}${query({ range: place().parameters.range, ...parameters })}`;

/** The present page with some parameters changed. */
export const relink = (changes) => link(place().page ?? "", { ...place().parameters, ...changes });
