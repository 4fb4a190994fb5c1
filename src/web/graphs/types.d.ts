// The Graphs tab's data: what the server sends (see lua/cg/board/graphs), and what is made of it.

/** -1 is an unknown size, and false an unknown rank. */
export type Shape = number[] | false;

/** A reference is a variable that the consumer changes; a result comes from a function that the consumer calls. */
export type InputKind = "data" | "control" | "reference" | "result";

export interface GraphNode {
  name: string;
  op: string;
  device?: string;
  /** `node` is a position in `nodes`. In its place, `missing` is a name that no node has. */
  inputs: { node?: number; missing?: string; output: number; kind: InputKind }[];
  shapes: Shape[];
  attributes: [name: string, text: string][];
  /** "file:line" */
  source?: string;
  note?: string;
}

export interface GraphData {
  nodes: GraphNode[];
  /** The nodes are a model's layers. */
  layers?: boolean;
}

export interface NodeCost {
  name: string;
  device: string;
  runs: number;
  micros: number;
  bytes: number;
  shapes: Shape[];
}

export interface TraceData {
  nodes: NodeCost[];
}

/** A node, or a group of them: a scope or a series. */
export interface Item {
  /** Unique. A scope's ends with a slash. */
  id: string;
  name: string;
  label: string;
  kind: "op" | "constant" | "summary" | "scope" | "series";
  node?: GraphNode;
  parent?: Item;
  children: Item[];
  depth: number;
  /** How many nodes it stands for. */
  count: number;
  inputs: Edge[];
  outputs: Edge[];
  /** An attached constant or summary is drawn beside each of these, and is not among its parent's children. */
  hosts: Item[];
  /** The constants and summaries that are drawn beside it. */
  attached: Item[];
  /** Those between its children. */
  links: Link[];
}

export interface Edge {
  from: Item;
  to: Item;
  output: number;
  kind: InputKind;
  shape?: Shape;
}

/** The edges that are drawn as one line. */
export interface Link {
  from: Item;
  to: Item;
  kind: "data" | "control" | "reference";
  edges: Edge[];
}

export interface Hierarchy {
  root: Item;
  /** In the order of the file. */
  nodes: Item[];
  /** Each comes after its parent. */
  groups: Item[];
  byId: Map<string, Item>;
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** x and y are the top left corner. */
export type Rect = Point & Size;

/** An edge of a layout problem, between positions in its list of boxes. */
export interface Arc {
  from: number;
  to: number;

  /** How far right of their boxes' centres its ends are. */
  shifts: number[];
}

/** It goes to a higher rank. */
export interface RankedArc extends Arc {
  /** How much it matters that it is upright. */
  weight: number;
}

/** The room that a box needs on each side of its centre. */
export interface Extent {
  left: number;
  right: number;
}

/** The x of each box's centre, and of each arc in each rank that it passes. Without those, an arc takes a detour. */
export interface Placement {
  xs: number[];
  passes: (number[] | undefined)[];
}

export interface Box extends Rect {
  item: Item;
  isOpen: boolean;
  isAuxiliary: boolean;
}

export interface Wire {
  link: Link;
  /** From the producer to the consumer. It runs vertically through each. */
  points: Point[];
  /** False where it goes on across the border of an open group. */
  hasArrow: boolean;
  label?: Point & { text: string };
}

/** What is drawn beside a box: a constant, a summary, or a stub for a link that is not drawn whole. */
export interface Mark {
  /** None for the line that counts those that do not fit. */
  item?: Item;
  label: string;
  kind: Link["kind"];
  isStub: boolean;
}

/** The point is the icon's centre. `side` is -1 for inputs, on the left. */
export interface PlacedMark extends Mark, Point {
  host: Item;
  side: -1 | 1;
  anchor: Point;
}

export interface Scene extends Size {
  /** Each comes after the box that holds it. */
  boxes: Box[];
  wires: Wire[];
  marks: PlacedMark[];
  auxiliary?: Rect;
}
