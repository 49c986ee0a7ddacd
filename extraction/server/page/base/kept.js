// Values that outlast a reload: in `sessionStorage` for as long as the tab, in `localStorage` until they are cleared.

export function kept(storage, name) {
  const key = `metaviews-${name}`;
  return {
    get: () => JSON.parse(storage.getItem(key)),
    set: (value) => storage.setItem(key, JSON.stringify(value)),
    clear: () => storage.removeItem(key),
  };
}
