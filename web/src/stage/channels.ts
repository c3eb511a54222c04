import { useEffect, useState } from "preact/hooks";

import { getBytes, getJson } from "../link/api";
import { connection, show } from "../link/link";
import { usePart, useStore } from "../link/store";

const SHORTEST_PAUSE_MS = 100;
/** A wide rig is asked for less often, so that it takes no more of the network than a dancer does. */
const BYTES_A_MS = 72;

export interface Channel {
  number: number;
  /** As a show file names it. */
  name: string;
  value: number;
  /** The least and the greatest value that it has had while it was watched. */
  low: number;
  high: number;
}

type Described = [bone: string, property: string, index: number, minimum: number, maximum: number];

function describe([bone, property, index]: Described, number: number): Channel {
  const axis = (/quaternion|axis_angle/.test(property) ? "wxyz" : "xyz")[index] ?? index;
  const name = /^(location|rotation|scale)\w*$/.test(property) ? `${bone}/${property}/${axis}` : `${bone} ${property}`;
  return { number, name, value: 0, low: Infinity, high: -Infinity };
}

/** A rig's channels, with their values now. */
export function useChannels(rig: number): Channel[] {
  const [channels, setChannels] = useState<Channel[]>([]);
  const revision = usePart(show, (it) => it.bodies?.revision);
  const isConnected = useStore(connection) === "connected";
  useEffect(() => {
    let isWanted = isConnected;
    const watch = async () => {
      let all = (await getJson<Described[]>(`channels/${rig}`)).map(describe);
      for (;;) {
        const values = new Float32Array(await getBytes(`values/${rig}`));
        if (!isWanted) return;
        all = all.map((it) => {
          const value = values[it.number];
          return value === undefined
            ? it
            : { ...it, value, low: Math.min(it.low, value), high: Math.max(it.high, value) };
        });
        setChannels(all);
        await new Promise((wake) => setTimeout(wake, Math.max(SHORTEST_PAUSE_MS, values.byteLength / BYTES_A_MS)));
      }
    };
    // The page already says that the player is lost, and this starts again when it is back.
    if (isConnected) watch().catch(() => undefined);
    return () => (isWanted = false);
  }, [rig, revision, isConnected]);
  return channels;
}
