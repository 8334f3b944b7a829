const PATHS = {
  tape: "M1.2 8a3 3 0 1 0 6 0a3 3 0 1 0-6 0M8.8 8a3 3 0 1 0 6 0a3 3 0 1 0-6 0M4.2 11h7.6",
  search: "M2.5 7a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M10.5 10.5l3.5 3.5",
  right: "M6 4l4 4-4 4",
  left: "M10 4L6 8l4 4",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  close: "M4 4l8 8M12 4l-8 8",
  returned: "M3.5 8.5l3 3 6-7",
  threw: "M9 1.5L3.5 9H8l-1 5.5L12.5 7H8z",
  unfinished: "M2.5 8a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M8 5v3l2 1.5",
  write: "M3 13l.7-3 7-7L13 5.3l-7 7z",
  catch: "M8 2l5 2v4c0 3-2.2 5-5 6-2.8-1-5-3-5-6V4z",
  loss: "M8 2.5l6 10.5H2zM8 7v2.5M8 11.3v.1",
  link: "M3 3v3.5a2.5 2.5 0 0 0 2.5 2.5H13M10 6l3 3-3 3",
  out: "M13 13V9.5A2.5 2.5 0 0 0 10.5 7H3M6 4L3 7l3 3",
  pause: "M6 4v8M10 4v8",
  event: "M8 3l5 5-5 5-5-5z",
  heaviest: "M2.5 3.5h11M5 8h8.5M8 12.5h5.5",
  focus: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  hide: "M2 8s2-4 6-4 6 4 6 4-2 4-6 4-6-4-6-4M3 13L13 3",
  copy: "M5.5 5.5h8v8h-8zM10.5 2.5h-8v8",
  follow: "M4 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5",
  theme: "M2.5 8a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M8 2.5v11M10 4v8M11.7 5v6",
  keys: "M1.5 4h13v8.5h-13zM4.5 6.8h.1M8 6.8h.1M11.5 6.8h.1M5 9.8h6",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: IconName; label: string; disabled?: boolean; onClick: () => void }) {
  return (
    <button
      class="quiet"
      aria-label={props.label}
      title={props.label}
      disabled={props.disabled}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}
