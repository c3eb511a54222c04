import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { welcome } from "../link/link";
import { useStore } from "../link/store";
import { chosenSong } from "./actions";
import { Outputs, Sound } from "./Health";
import { Log } from "./Log";
import { Form, Position } from "./Position";
import { Rigs } from "./Rigs";
import { Sections, SetList } from "./SetList";
import { Share } from "./Share";
import { Pair, Source } from "./Sync";
import { Transport } from "./Transport";

export function RunView(): JSX.Element {
  const { mayOperate, isShared } = useStore(welcome);
  useEffect(() => () => chosenSong.set(undefined), []);
  return (
    <fieldset class="run-view" disabled={!mayOperate}>
      <div class="column desk">
        <Position />
        <Form />
        <Transport />
      </div>
      <div class="column">
        <Source />
        <Pair />
        <SetList />
        <Sections />
        <Rigs />
      </div>
      <div class="column">
        <Sound />
        <Outputs />
        <Log />
        {mayOperate && isShared && <Share />}
      </div>
    </fieldset>
  );
}
