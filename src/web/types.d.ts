// What the server sends, and what the shell and the views know of each other. These names are global.

type Kind = "scalars" | "histograms" | "images" | "audio" | "text" | "graph" | "trace";

interface Tag {
  tag: string;
  /** May also be a kind that no tab shows, such as "pr_curves". */
  kind: Kind;
  count: number;
  /** Changes whenever the tag's data does. */
  version: string;
  description?: string;
}

interface Run {
  /** The folder, relative to the log folder, which itself is ".". */
  name: string;
  start_time: number | null;
  /** Sorted by tag. A tag may occur with two kinds. */
  tags: Tag[];
}

interface Index {
  logdir: string;
  version: string;
  loading: boolean;
  notices: { run: string; text: string }[];
  /** Sorted by name. */
  runs: Run[];
}

/** `color` is "#rrggbb", and suits the current theme. */
type ColoredRun = Run & { color: string };

/** A number that is not finite travels as "NaN", "Infinity" or "-Infinity", which `Number` decodes. */
type WireNumber = number | string;

/** What the data of every kind but graphs and traces has. Steps ascend; wall times are seconds, and finite. */
interface Series {
  steps: number[];
  wall_times: number[];
  /** How many steps the log has, which may be more than were sent. */
  count: number;
}

interface ScalarSeries extends Series {
  values: WireNumber[];
  /** Only if a step is too large for a double. */
  exact_steps?: string[];
  /** Only of a thinned curve: for each point, the mean of the stretch that it stands for. */
  means?: WireNumber[];
}

interface HistogramSeries extends Series {
  min: number;
  max: number;
  /** For each step, equal bins from `min` to `max`. */
  counts: number[][];
  /** For each step, nine values that ascend. */
  quantiles: number[][];
}

/** Of images or sounds. */
interface MediaSeries extends Series {
  /** For each step, the URLs of its files. */
  sources: string[][];
}

interface TextTensor {
  shape: number[];
  /** In row-major order. */
  values: string[];
}

interface TextSeries extends Series {
  texts: TextTensor[];
}

/** What is kept in the URL. */
interface Settings {
  get(key: string, fallback: string): string;
  /** null removes the key. A change leads to `View.update`, after the caller has returned. */
  set(key: string, value: string | null): void;
}

interface Source {
  /** Gives the same object until the tag's version changes, so do not modify it. */
  get(kind: Kind, run: string, tag: string, options?: { all?: boolean }): Promise<any>;
  /** False in an exported page. */
  isLive: boolean;
}

interface Board {
  index: Index;
  /** Those that pass the run filter and are ticked. */
  runs: ColoredRun[];
  /** The tag filter. */
  matches(tag: string): boolean;
  settings: Settings;
  source: Source;
}

/** A view's own elements. They are in the page when the view is made, and the shell removes them. */
interface Place {
  sidebar: HTMLElement;
  main: HTMLElement;
}

interface View {
  /** Follows creation, and each change of the index, the filters, the settings or the theme. */
  update(): void;
  destroy(): void;
}
