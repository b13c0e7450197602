//! All that the core knows of a function. `tests/key/descriptions.rs` checks each claim against evaluation.

use super::Evaluate;
use crate::key::Expr;
use crate::key::fields::{Extent, Type};
use crate::key::shape::order::Chain;
use crate::key::shape::{Facts, Inputs};

/// A function's input is its first argument. Its joined form is text as UTF-8, or a number as decimal text.
pub struct Description {
    pub takes: Takes,
    pub gives: Gives,
    pub width: Width,
    pub hashing: Hashing,
    pub layout: Layout,
    pub sorting: Sorting,
    pub one_to_one: OneToOne,
    pub fails: Fails,
    pub(crate) evaluate: Evaluate,
    /// Every value that it can return, and perhaps more.
    pub(crate) shape: Box<dyn Fn(&Inputs) -> Facts>,
}

/// The type of each argument that is not a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// It has only constants, and its value comes from the row's number, so no reader can work it out.
    Nothing,
    Number,
    Text,
    TextOrNumber,
    TextOrBytes,
    /// A number, and then text or numbers.
    NumberThenText,
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Always(Type),
    /// An `int` if its last argument is one, and else a `long`.
    IntegerLikeLast,
    /// Bytes for bytes, and else text.
    StringLikeInput,
}

/// How long the result's joined form is.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    Number,
    Fixed(usize),
    /// A number's digits, with zeros in front up to this many.
    Digits(usize),
    /// The input, filled up to this many UTF-16 units.
    AtLeast(usize),
    /// Up to this many bytes, which show where they end: no result starts with another.
    SelfEnding(usize),
    /// It follows from the length of the input's joined form.
    Follows(fn(Extent) -> Extent),
}

/// Whether the result says nothing of the input's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hashing {
    No,
    Digest,
    /// A 32-bit hash, negative half the time.
    Signed,
    /// The same, except that an integer below 2³¹ is its own hash.
    SignedUnlessSmall,
    Unsigned,
}

/// How the input's joined form shows in the result, which tells a scan what it can match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Unchanged,
    /// Unchanged, between two fixed bytes.
    Between(u8, u8),
    /// Unchanged, and then this byte up to the width.
    Filled(u8),
    /// A number's decimal digits, with zeros in front.
    Decimal,
    /// Each byte is spelt on its own, so a prefix gives a prefix.
    Spelt,
    /// Each byte is inverted, so a prefix gives a prefix.
    Inverted,
    Backwards,
    Other,
}

/// What becomes of the inputs' order.
pub enum Sorting {
    Lost,
    /// Equally long strings keep their order.
    Kept,
    /// The same, for the digits of a number or a date.
    KeptInDigits,
    /// The same, inside a column's encoding, which the planner opens by its [`Layout`].
    KeptInside,
    /// Equally long strings swap their order.
    Mirrored,
    /// Numbers keep or swap their order within each of a few stretches.
    InStretches(Steps),
    /// The same, but it starts again and again, so near numbers need not stay near.
    InCycles(Steps),
}

/// Carries the chain of arithmetic that gives a function's input on through the function.
pub struct Steps(pub(crate) Box<Follow>);

/// It is given the call's arguments, and gives `None` if it can prove no order.
type Follow = dyn Fn(&mut Chain, &[Expr]) -> Option<()>;

/// Whether different inputs give different results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OneToOne {
    No,
    Yes,
    /// No two inputs are known to give one result, but nothing leads back to the input.
    InPractice,
    /// If the inputs span no more values than this many bytes hold.
    IfSpanFits(usize),
    IfNotNegative,
    /// Except for inputs that differ only in case.
    ButForCase,
    /// Except for inputs that differ only in case and hyphens.
    ButForHexSpelling,
    /// Except for spellings of one IPv6 address.
    ButForAddressSpelling,
    /// Except for inputs that end in this byte.
    ButForFiller(u8),
}

/// Whether the writer's code can throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fails {
    Never,
    OnSomeInputs,
    /// When its input, less any hyphens, is not pairs of hex digits.
    OnOtherThanHex,
    /// When its second argument is zero.
    OnZeroDivisor,
}

impl Description {
    /// `last` is the type of the last argument that is not a constant.
    pub fn result_type(&self, last: Option<Type>) -> Type {
        match self.gives {
            Gives::Always(ty) => ty,
            Gives::IntegerLikeLast if last == Some(Type::Int) => Type::Int,
            Gives::IntegerLikeLast => Type::Long,
            Gives::StringLikeInput if last == Some(Type::Bytes) => Type::Bytes,
            Gives::StringLikeInput => Type::Text,
        }
    }

    /// Of the result's joined form, given that of the input's.
    pub fn extent(&self, input: Extent) -> Extent {
        match self.width {
            Width::Number => Extent::NUMBER,
            Width::Fixed(width) => Extent::exactly(width, self.gives == Gives::Always(Type::Text)),
            Width::Digits(width) => Extent { min: width, max: width.max(Extent::NUMBER.max), ascii: true },
            Width::AtLeast(width) => {
                let max = if input.ascii { input.max.max(width) } else { input.max.saturating_add(width) };
                Extent { min: input.min.max(width), max, ..input }
            }
            Width::SelfEnding(max) => Extent { min: 1, max, ascii: false },
            Width::Follows(rule) => rule(input),
        }
    }

    pub fn hashes(&self) -> bool {
        self.hashing != Hashing::No
    }

    /// Whether inputs that are near each other give results that are.
    pub(crate) fn keeps_order(&self) -> bool {
        match self.sorting {
            Sorting::Lost | Sorting::InCycles(_) => false,
            Sorting::Kept | Sorting::KeptInDigits | Sorting::KeptInside => true,
            Sorting::Mirrored | Sorting::InStretches(_) => true,
        }
    }

    /// Whether it is a way to make a negative number positive: by its size alone, or by a modulus.
    pub(crate) fn drops_sign(&self) -> bool {
        self.one_to_one == OneToOne::IfNotNegative || matches!(self.sorting, Sorting::InCycles(_))
    }

    /// Whether the result leads back to the input, among inputs for which the function is one-to-one.
    pub(crate) fn can_be_undone(&self) -> bool {
        match self.one_to_one {
            OneToOne::No | OneToOne::InPractice | OneToOne::ButForCase => false,
            OneToOne::Yes | OneToOne::IfSpanFits(_) | OneToOne::IfNotNegative => true,
            OneToOne::ButForHexSpelling | OneToOne::ButForAddressSpelling | OneToOne::ButForFiller(_) => true,
        }
    }
}

impl Width {
    pub(super) const OF_INPUT: Width = Width::Follows(|input| input);
}

impl Sorting {
    pub(super) fn in_stretches(follow: impl Fn(&mut Chain, &[Expr]) -> Option<()> + 'static) -> Sorting {
        Sorting::InStretches(Steps(Box::new(follow)))
    }

    pub(super) fn in_cycles(follow: impl Fn(&mut Chain, &[Expr]) -> Option<()> + 'static) -> Sorting {
        Sorting::InCycles(Steps(Box::new(follow)))
    }
}
