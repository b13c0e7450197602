//! What is wrong with a usable design, how we know, and how to mend it.

use serde::{Deserialize, Serialize};

use crate::base::draft::Edit;
use crate::base::error::Span;
use crate::base::words::Message;

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// The kind of a finding. Each has a row in `docs/findings.md` and a case in `crates/cli/tests/cli/findings.rs`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            /// The name that users and their scripts see. Once released, it never changes.
            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    // Balance
    UnreachableRegions = "unreachable_regions",
    EmptyRegions = "empty_regions",
    NoSpread = "no_spread",
    SplitsMismatch = "splits_mismatch",
    ShortPrefix = "short_prefix",
    FewDistinctValues = "few_distinct_values",
    HeavyValue = "heavy_value",
    UnevenRegions = "uneven_regions",
    SplitsExpire = "splits_expire",

    // Writes
    WriteHotspot = "write_hotspot",
    HotRegion = "hot_region",
    IdleServers = "idle_servers",
    HotRow = "hot_row",

    // Growth and storage
    EarlySplit = "early_split",
    PrefixTooCoarse = "prefix_too_coarse",
    ExpiredRegions = "expired_regions",
    RepeatedNames = "repeated_names",
    LargeRow = "large_row",

    // Queries
    QueryFullScan = "query_full_scan",
    QueryCostly = "query_costly",
    QueryMatchesNothing = "query_matches_nothing",
    QueryInvalid = "query_invalid",
    TextOrder = "text_order",
    ManyGets = "many_gets",
    ReadHotspot = "read_hotspot",
    WorkingSet = "working_set",

    // The key
    RowErrors = "row_errors",
    KeyCollisions = "key_collisions",
    SplitEntity = "split_entity",
    AmbiguousKey = "ambiguous_key",
    LongKey = "long_key",
    NegativeSalt = "negative_salt",
    UnpaddedSalt = "unpadded_salt",
    DashSubtracts = "dash_subtracts",
    WeekYear = "week_year",
    TwelveHourClock = "twelve_hour_clock",
    DayOfYear = "day_of_year",
    MonthForMinute = "month_for_minute",
    MinuteForMonth = "minute_for_month",
    MillisForSecond = "millis_for_second",
    AbsOverflow = "abs_overflow",

    // Size
    TooFewRegions = "too_few_regions",
    TooManyRegions = "too_many_regions",
    UnevenServers = "uneven_servers",
    TooManyFamilies = "too_many_families",
    NoRetention = "no_retention",
    ConflictingSizes = "conflicting_sizes",
    ConflictingSpan = "conflicting_span",
    SkewWithinOwner = "skew_within_owner",
    RowsFollowKey = "rows_follow_key",
    LapsedRatio = "lapsed_ratio",
    NotInVersion = "not_in_version",

    // Waivers
    UnusedWaiver = "unused_waiver",

    // Samples and fitted splits
    BadRows = "bad_rows",
    BrokenDeclaration = "broken_declaration",
    BiasedSample = "biased_sample",
    DoubtfulKeys = "doubtful_keys",
    ExactQuantiles = "exact_quantiles",
    TimeLedKey = "time_led_key",
    KeyNotApplied = "key_not_applied",
    HotKey = "hot_key",
    FewKeys = "few_keys",
    SmallSample = "small_sample",

    // A real table
    UnevenSizes = "uneven_sizes",
    BlockedRegion = "blocked_region",
    BadAssignment = "bad_assignment",
    OneServer = "one_server",
    CrowdedServers = "crowded_servers",
    IncompleteListing = "incomplete_listing",
    MisreadSplits = "misread_splits",
    IgnoredSplits = "ignored_splits",
    SplitsElsewhere = "splits_elsewhere",
    IgnoredSetting = "ignored_setting",
    UnreadSetting = "unread_setting",
    SeveralTables = "several_tables",
    NotInDesign = "not_in_design",
    AssumedValues = "assumed_values",
}

/// Ordered worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }

    /// A verdict that finds nothing has no severity.
    pub fn name_of_verdict(severity: Option<Severity>) -> &'static str {
        severity.map_or("good", Severity::name)
    }
}

/// What a figure or a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    /// It follows from the key's structure and what the user declared.
    Proved,
    /// It was counted on rows.
    Measured,
    /// It follows from the user's figures or from defaults.
    Assumed,
}

/// Edits to the design that remove a finding. An analysis may suggest one, and `advice::fixes` tries it
/// before a user sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub label: Message,
    pub edits: Vec<Edit>,
    /// A sentence for each thing that the edits made worse when they were tried.
    pub worsens: Vec<Message>,
}

impl Fix {
    pub fn new(label: Message, edits: Vec<Edit>) -> Fix {
        Fix { label, edits, worsens: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub basis: Basis,
    pub message: Message,
    /// The part of the key expression at fault.
    pub span: Option<Span>,
    /// The place among the design's queries of the one at fault.
    pub query: Option<usize>,
    /// The place of the second table that it is about, unless it is about the main one.
    pub index: Option<usize>,
    /// The reason that the design gives for accepting it. It then counts against no verdict.
    pub allowed: Option<String>,
    /// Best first.
    pub fixes: Vec<Fix>,
}

impl Finding {
    pub fn new(code: Code, severity: Severity, basis: Basis, message: Message) -> Finding {
        Finding {
            code,
            severity,
            basis,
            message,
            span: None,
            query: None,
            index: None,
            allowed: None,
            fixes: Vec::new(),
        }
    }

    /// Whether it is an error or a warning that the design does not accept.
    pub fn is_fault(&self) -> bool {
        self.severity != Severity::Note && self.allowed.is_none()
    }

    pub fn at(mut self, span: Span) -> Finding {
        self.span = Some(span);
        self
    }

    pub fn fix(mut self, label: Message, edits: Vec<Edit>) -> Finding {
        self.fixes.push(Fix::new(label, edits));
        self
    }
}
