//! Charts. A [`Chart`] is plain data in its axes' units. One routine draws it as SVG, for the page
//! and for files, with a path to a layer, so that thousands of marks cost the browser little.

mod axis;
mod bars;
mod export;
mod svg;
mod view;

use std::rc::Rc;

pub use axis::{Axis, Scale};
pub use bars::Bars;
pub use view::chart;

pub struct Chart {
    /// Names the chart to a screen reader, and heads an exported file.
    pub title: String,
    /// What the chart shows, in a sentence: its text alternative, shown until a spot is pointed at.
    pub summary: String,
    /// The name of an exported file, without its extension.
    pub file: &'static str,
    /// The plot's height in pixels.
    pub height: f64,
    pub x: Axis,
    pub y: Axis,
    /// Back to front.
    pub layers: Vec<Layer>,
    pub spots: Option<Spots>,
}

/// Marks of one shape and colour. Layers that differ in meaning should differ in more than colour.
pub struct Layer {
    pub marks: Marks,
    pub ink: Ink,
    /// The legend's entry; there is none if this is empty or the layer has no marks.
    pub label: String,
}

impl Layer {
    pub fn new(marks: Marks, ink: Ink, label: &str) -> Layer {
        Layer { marks, ink, label: label.to_owned() }
    }
}

/// `[x, y]`.
pub type Point = [f64; 2];

/// `[x0, y0, x1, y1]`: two opposite corners.
pub type Area = [f64; 4];

pub enum Marks {
    /// With a gap between neighbours where there is room, and never under a pixel high unless zero.
    Bars(Vec<Area>),
    /// Without gaps: heat maps and bands.
    Cells(Vec<Area>),
    Hatched(Vec<Area>),
    Line(Vec<Point>),
    Dashed(Vec<Point>),
    Diamonds(Vec<Point>),
    /// Each text is centred in its area, or left out if it does not fit.
    Labels(Vec<(Area, String)>),
}

/// A colour of the theme.
#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Main,
    /// A lighter `Main`.
    Soft,
    Muted,
    Text,
    /// The background, for labels on bars.
    Paper,
    Warning,
    Bad,
    Highlight,
    /// A step of the heat scale, which runs from faint to strong, below [`HEAT_STEPS`].
    Heat(usize),
}

pub const HEAT_STEPS: usize = 8;

impl Ink {
    /// The stylesheet's custom property.
    fn property(self) -> String {
        let name = match self {
            Ink::Heat(step) => return format!("--heat-{}", step.min(HEAT_STEPS - 1)),
            Ink::Main => "--bar",
            Ink::Soft => "--bar-soft",
            Ink::Muted => "--muted",
            Ink::Text => "--text",
            Ink::Paper => "--paper",
            Ink::Warning => "--warning",
            Ink::Bad => "--bad",
            Ink::Highlight => "--highlight",
        };
        name.to_owned()
    }
}

/// The places that the pointer or the arrow keys can ask about.
pub struct Spots {
    pub areas: Vec<Area>,
    /// How many areas make a row, for the up and down keys; rows are listed from the top.
    pub columns: usize,
    /// The details of the area with this index.
    pub describe: Rc<dyn Fn(usize) -> String>,
}
