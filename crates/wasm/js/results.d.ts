// What the functions return: the command line's JSON, as plain objects. Keys are in HBase's `\xNN` notation and
// shares are fractions of 1. Later releases may add names, and keep these.

/** A whole number, which is a decimal string if a JavaScript number could not hold it. */
export type Whole = number | string;

export type Severity = "error" | "warning" | "note";

/** A stretch of a setting's text, in UTF-8 bytes. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export type Setting = string | number | boolean | Setting[] | { [name: string]: Setting };

/** A change to one setting, such as `splits.method`. A null value removes it. */
export interface Edit {
  setting: string;
  value: Setting | null;
}

export interface Finding {
  code: string;
  severity: Severity;
  message: string;
  basis: "proved" | "measured" | "assumed";
  /** The part of the key expression at fault. */
  span: Span | null;
  /** The reason of the `[[allow]]` that accepts it. */
  allowed: string | null;
  /** Best first. `toToml` applies one. `check` has tried each, and `worsens` tells all that it made worse. */
  fixes: { label: string; edits: Edit[]; worsens: string[] }[];
}

export interface Size {
  /** Stored size over region size. */
  exact: number;
  /** The recommended count. */
  regions: Whole;
  rows: Whole;
  data_bytes: number;
  stored_bytes: number;
  /** How many regions a server can write to at once, if its heap is given. */
  memstore_regions: Whole | null;
  steps: { label: string; working: string }[];
}

export interface Splits {
  keys: string[];
}

export interface Key {
  key: string;
  hex: string;
  length: number;
  findings: Finding[];
}

export interface Code {
  target: string;
  /** What to save it as. */
  file: string;
  code: string;
}

/** A figure is null when there are no rows to count, or the order of writes is unknown. */
export interface Summary {
  rows: number;
  empty_regions: number | null;
  hottest_share: number | null;
  hottest_share_error: number | null;
  ratio: number | null;
  /** How far `ratio` may be from the truth. */
  ratio_margin: number | null;
  mean_key_length: number | null;
  hottest_write_share: number | null;
  hottest_read_share: number | null;
}

/** A note means that there is too little to judge by. */
export interface Verdict {
  severity: Severity | "good";
  message: string;
}

export interface Report {
  /** The worst of `verdicts`. */
  verdict: Verdict;
  /** Null without rows, without an order of writes, and without queries. */
  verdicts: { storage: Verdict | null; writes: Verdict | null; reads: Verdict | null };
  summary: Summary;
  /** Worst first. */
  findings: Finding[];
  size: Size;
  writes: Writes | null;
  growth: Growth | null;
  bulk_load: BulkLoad | null;
  storage: Storage | null;
  queries: {
    where: string;
    weight: number;
    rate: number | null;
    /** As in a plan. */
    table: string;
    gets: number;
    /** Null, like the cost, for a query that cannot be planned. */
    method: string | null;
    cost: Cost | null;
  }[];
  load: Workload;
  /** Tall rows against wide ones, for a table with a row a period. */
  row_layouts: RowLayout[];
  /** For a table a period. */
  periods: Periods | null;
  /** Each second table's own report, with the queries that go to it. */
  indexes: { name: string; holds: string; report: Report }[];
  totals: { tables: number; regions: number; stored_bytes: Whole; puts_per_second: number | null };
  /** How the file of rows was read, if one was given. */
  sample?: Reading;
  /** `unreachable` is true only when proved. */
  regions: { start: string; end: string; rows: number; share: number; unreachable: boolean }[];
  servers: { rows: number; share: number }[];
}

/** A figure is null where the design does not give the rate that it follows from. */
export interface Workload {
  puts_per_second: number | null;
  peak_puts_per_second: number | null;
  bytes_per_second: number | null;
  peak_bytes_per_second: number | null;
  busiest_region_puts_per_second: number | null;
  busiest_server_puts_per_second: number | null;
  reads_per_second: number | null;
  busiest_region_reads_per_second: number | null;
  working_set_bytes: Whole | null;
  block_cache_bytes: Whole | null;
}

export interface RowLayout {
  /** Null for a row a write. */
  period_seconds: number | null;
  designed: boolean;
  rows: Whole;
  cells_per_row: number;
  row_bytes: Whole;
  data_bytes: Whole;
  packed_bytes: Whole;
}

export interface Periods {
  tables: Whole;
  regions_per_table: Whole;
  regions: Whole;
  regions_written: Whole;
  regions_with_ttl: Whole;
  queries: ({ tables: Whole; scans: Whole } | null)[];
}

export interface Diff {
  moved_share: number | null;
  /** Those that break come first. */
  changes: { code: string; breaking: boolean; message: string }[];
  /** The same, for a pull request. */
  markdown: string;
}

export interface Decoded {
  fields: Record<string, string>;
  parts: { source: string; bytes: string }[];
  region: number;
}

export interface Migration {
  old_table: string;
  new_table: string;
  extra_bytes: Whole;
  /** How long the old rows take to expire, if they do. */
  wait_seconds: number | null;
  /** A field with no column comes from the old key. */
  fields: { field: string; column: string | null }[];
  steps: { title: string; text: string[] }[];
  files: { file: string; code: string }[];
}

export interface Writes {
  /** Now or later, as a warning or an error. */
  hot: boolean;
  /** Set when the writes turn hot only later: on a date, or after so many rows if no field is a time. */
  hot_from: { date: string | null; rows: Whole | null } | null;
  /** The column that a sample's writes were ordered by, if several could have been. */
  ordered_by: string | null;
  message: string;
  busy_regions: number;
  busy_servers: number | null;
  moments: { region: number; share: number; hot: boolean }[];
  rows_per_moment: Whole;
}

export interface Growth {
  policy: string;
  written_bytes: Whole;
  daily_bytes: Whole | null;
  as_designed: Course;
  without_presplit: Course;
  flushes: Whole;
  compactions: Whole;
  schedule: string | null;
  thresholds: Record<"constant" | "stepping" | "cubic" | "square", Whole[]>;
  assumptions: string[];
}

export interface Course {
  regions: number;
  empty_regions: number;
  mean_region_bytes: Whole;
  splits: number;
  first_split_bytes: Whole | null;
  rewritten_bytes: Whole;
  storms: { from_bytes: Whole; to_bytes: Whole; splits: number; rewritten_bytes: Whole }[];
}

export interface BulkLoad {
  reducers: number;
  idle_reducers: number;
  slowest_ratio: number;
  will_split: number;
  may_split: number;
  too_many_files: number;
  most_files: number;
}

export interface Storage {
  key_share: number;
  compression_ratio: number;
  row_bytes: Footprint;
  key_cost: { encoding: string; compression: string; shares: Footprint };
  /** Bytes a row, by encoding and then by codec. */
  encodings: Record<string, Record<string, number>>;
  what_ifs: { changes: string[]; row_bytes: Footprint }[];
  assumptions: string[];
}

export interface Footprint {
  raw: number;
  disk: number;
  block_cache: number;
  memstore: number;
}

export interface Cost {
  ranges: Whole;
  regions: number;
  seeks: Whole;
  rows_read: number;
  rows_returned: number;
}

export interface Plan {
  /** The table that the query goes to, and how many rows it then gets from the main one. */
  table: string;
  gets: number;
  method: string;
  /** The query with a value in place of each `?`. */
  example: string | null;
  /** Whether the scan returns only matching rows. If not, apply `filter_afterwards`. */
  exact: boolean;
  filter_afterwards: string[];
  /** `""` is an open end. */
  ranges: { start: string; stop: string }[];
  fuzzy_rules: { key: string; mask: string }[];
  regex: string | null;
  reversed: boolean;
  limit: Whole | null;
  cost: Cost;
  notes: string[];
  methods: { method: string; cost: Cost | null; reason: string }[];
  remedies: { remedy: string; cost: Cost | null; price: string; code: string | null }[];
  shell: string | null;
  java: string | null;
  /** What the scan did on the sample, if one was given. */
  trial: Trial | null;
}

export interface Trial {
  rows_read: number;
  seeks: number;
  wanted: number;
  missed: number;
  extra: number;
  /** How the sample was read, and what is wrong with it. */
  sample: Reading;
  findings: Finding[];
}

export interface Advice {
  message: string;
  obstacles: string[];
  current: Proposal | null;
  candidates: (Proposal & { kind: string; message: string; second_table: (Proposal & { holds: string }) | null })[];
}

export interface Proposal {
  /** A design file. */
  design: string;
  key: string;
  splits: string;
  regions: number;
  ratio: number;
  hottest_write_share: number | null;
  key_bytes: number;
  moved_share: number | null;
  queries: { where: string; full_scan: boolean; ranges: number; rows_read: number; rows_returned: number }[];
  findings: Finding[];
}

export interface Lines {
  count: number;
  first: { line: number; message: string }[];
}

export interface Reading {
  formats: string[];
  gzip: boolean;
  encoding: string;
  delimiter: string | null;
  header_line: number | null;
  key_column: string | null;
  ignored_lines: Lines;
  notes: string[];
}

/** The counts are lifetime totals. Two listings also give the requests between them, and with their times a rate. */
export type Load = Record<"bytes" | "requests" | "reads" | "writes" | "recent_requests", Whole | null> & {
  requests_per_second: number | null;
};

export interface Imported {
  format: string;
  files: Reading[];
  findings: Finding[];
  /** A design file: the one that was read, or that of the table or of a sample's columns. */
  design?: string;

  // Of a sample.
  rows?: number;
  bad_rows?: Lines;
  keys?: string[];
  structure?: string[];
  columns?: { name: string; type: string; first: string[] }[];

  // Of a real table.
  table?: string | null;
  tables?: string[];
  diagnosis?: string;
  /** Which requests were counted, and over how long. */
  counted?: string | null;
  elapsed_seconds?: number | null;
  /** What is hot, why, and what helps. */
  story?: string[];
  options?: {
    /** Such as `nothing`, `move`, `split` or `new_key`. */
    option: string;
    advised: boolean;
    busiest_server_share: number;
    rewritten_bytes: Whole | null;
  }[];
  rounds?: {
    message: string;
    commands: string[];
    busiest_region_share: number | null;
    busiest_server_share: number | null;
  }[];
  /** Those of all the rounds. */
  commands?: string[];
  /** With a key expression, each region's rows in its terms. */
  places?: (string | null)[];
  /** The regions that a log shows to have refused writes, the worst first. */
  blocked_regions?: {
    id: string;
    start: string | null;
    server: string | null;
    /** Such as `memstore`, `store` or `lock`. */
    cause: string;
    times: number;
  }[];
  servers?: (Load & { name: string; regions: number })[];
  regions?: (Load & Record<"start" | "end" | "id" | "server", string | null> &
    Record<"reads_per_second" | "writes_per_second", number | null>)[];
}
