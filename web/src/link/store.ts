import { useLayoutEffect, useState } from "preact/hooks";

/** A value that several parts of the page draw. */
export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of [...this.listeners]) listener();
  }

  /** Gives the function that stops listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

/** The component is drawn again only when what it picks has changed. `pick` must not depend on its props. */
export function usePart<T, Part>(store: Store<T>, pick: (value: T) => Part): Part {
  const [, setPart] = useState(() => pick(store.value));
  useLayoutEffect(() => {
    const update = () => setPart(() => pick(store.value));
    update();
    return store.listen(update);
  }, [store]);
  return pick(store.value);
}

export function useStore<T>(store: Store<T>): T {
  return usePart(store, (value) => value);
}
