/** As 1:05.3. */
export function clock(seconds: number): string {
  const tenths = Math.floor(Math.abs(seconds) * 10);
  return `${seconds < 0 ? "-" : ""}${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}

/** A file's name, with no folder and no endings. */
export function stem(path: string): string {
  return path.replace(/^.*[/\\]/, "").replace(/(\.motion)?\.\w+$/, "");
}

export function milliseconds(ms: number): string {
  return `${ms > 0 ? "+" : ""}${rounded(ms, 1)} ms`;
}
