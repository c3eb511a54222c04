// Requests to the player. A refusal is thrown as an error whose message is for the user.

import type { FileKind } from "./types";

const LARGEST_FILE_MIB = 512;
const UNREACHED = "the player did not answer";

type Query = Record<string, string | number>;

export function address(path: string, query: Query = {}): URL {
  const [url, token] = [new URL(`/api/${path}`, location.href), new URLSearchParams(location.search).get("token")];
  for (const [key, value] of Object.entries(token ? { ...query, token } : query))
    url.searchParams.set(key, String(value));
  return url;
}

async function request(url: URL, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(UNREACHED)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function getJson<T>(path: string, query?: Query): Promise<T> {
  return (await request(address(path, query))).json() as Promise<T>;
}

export async function getBytes(path: string, query?: Query): Promise<ArrayBuffer> {
  return (await request(address(path, query))).arrayBuffer();
}

export function post(path: string, body: object = {}): Promise<Response> {
  const headers = { "content-type": "application/json" };
  return request(address(path), { method: "POST", headers, body: JSON.stringify(body) });
}

/** Gives the file's path from the show's folder. With no `kind`, the player tells it from the file. */
export function upload(file: File, kind?: FileKind, onProgress?: (share: number) => void): Promise<string> {
  return new Promise((resolve, reject) => {
    // The player refuses it too, but a browser that is still sending hides the reason.
    if (file.size > LARGEST_FILE_MIB * 2 ** 20) throw new Error(`${file.name}: a file may be ${LARGEST_FILE_MIB} MiB`);
    // Only XMLHttpRequest tells how much has been sent.
    const sending = new XMLHttpRequest();
    sending.open("PUT", address("upload", { name: file.name, ...(kind && { kind }) }));
    sending.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    sending.onerror = () => reject(new Error(`${file.name}: ${UNREACHED}`));
    sending.onload = () => {
      if (sending.status === 200) resolve((JSON.parse(sending.responseText) as { path: string }).path);
      else reject(new Error(sending.responseText));
    };
    sending.send(file);
  });
}
