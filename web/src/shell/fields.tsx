// Labelled controls. A typed value is given on Enter or on leaving the field, and not letter by letter.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

interface FieldProps<T> {
  label: string;
  value: T | undefined;
  /** Shown while it is empty. */
  hint?: string;
  /** An emptied field gives null. */
  onChange: (value: T | null) => void;
}

/** What is being typed is kept apart, so that an update from the player cannot overwrite it. */
export function TextField({ label, value, hint, onChange, more }: FieldProps<string> & { more?: object }): JSX.Element {
  const [typed, setTyped] = useState<string>();
  return (
    <label class="field">
      <span>{label}</span>
      <input
        {...more}
        value={typed ?? value ?? ""}
        placeholder={hint}
        onInput={(it) => setTyped(it.currentTarget.value)}
        onChange={({ currentTarget }) => {
          if (!currentTarget.reportValidity()) return;
          onChange(currentTarget.value.trim() || null);
          setTyped(undefined);
        }}
      />
    </label>
  );
}

export function NumberField(props: FieldProps<number> & { min?: number; max?: number; step?: number }): JSX.Element {
  const { value, onChange, min, max, step = "any" } = props;
  const more = { type: "number", min, max, step };
  return (
    <TextField
      {...props}
      more={more}
      value={value?.toString()}
      onChange={(it) => onChange(it === null ? null : Number(it))}
    />
  );
}

export function Choice<T extends string>(props: {
  label: string;
  value: string;
  choices: readonly T[];
  onChange: (value: T) => void;
}): JSX.Element {
  const { label, value, choices, onChange } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(it) => onChange(it.currentTarget.value as T)}>
        {choices.map((it) => (
          <option key={it} value={it}>
            {it}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Switch({
  label,
  isOn,
  onChange,
}: {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}): JSX.Element {
  return (
    <button class="switch" role="switch" aria-checked={isOn} onClick={() => onChange(!isOn)}>
      {label}
    </button>
  );
}

export function FilePicker(props: {
  label: string;
  isSingle?: boolean;
  onFiles: (files: File[]) => void;
}): JSX.Element {
  return (
    <label class="button picker">
      {props.label}
      <input
        type="file"
        multiple={!props.isSingle}
        onChange={({ currentTarget }) => {
          props.onFiles([...(currentTarget.files ?? [])]);
          // The same file may be chosen again once it has been mended.
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

/** For what cannot be taken back: the first press only asks. */
export function TwoStep({
  label,
  question,
  onConfirm,
}: {
  label: string;
  question: string;
  onConfirm: () => void;
}): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const press = (event: Event) => {
    // It keeps the focus, whose loss takes the question back.
    event.stopPropagation();
    if (isAsking) onConfirm();
    setAsking(!isAsking);
  };
  return (
    <button class={isAsking ? "danger" : ""} onClick={press} onBlur={() => setAsking(false)}>
      {isAsking ? question : label}
    </button>
  );
}

export function Card({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** Two buttons and no slider, since a finger that scrolls the page could drag a slider to one end. */
export function Stepper({
  label,
  shown,
  onStep,
}: {
  label: string;
  shown: string;
  onStep: (sign: number) => void;
}): JSX.Element {
  return (
    <div class="stepper" role="group" aria-label={label}>
      <span class="clipped grow">{label}</span>
      <button aria-label={`${label} down`} onClick={() => onStep(-1)}>
        −
      </button>
      <span class="figure">{shown}</span>
      <button aria-label={`${label} up`} onClick={() => onStep(1)}>
        +
      </button>
    </div>
  );
}
