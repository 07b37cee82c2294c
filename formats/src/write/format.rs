//! The one list of export formats.

use crate::picture::ImageFormat;

/// A format in which something can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text, which can hold boards or histograms.
    List(ListFormat),
    /// A picture, which can show only histograms.
    Plot(ImageFormat),
}

/// A way to write boards or histograms as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListFormat {
    Text,
    Json,
    Jsonl,
    Csv,
    Wolfram,
}

struct Description {
    name: &'static str,
    /// The usual one comes first.
    extensions: &'static [&'static str],
    label: &'static str,
    help: &'static str,
}

impl Format {
    /// Every format, in the order in which they are offered.
    pub const ALL: [Self; 8] = [
        Self::List(ListFormat::Text),
        Self::List(ListFormat::Json),
        Self::List(ListFormat::Jsonl),
        Self::List(ListFormat::Csv),
        Self::List(ListFormat::Wolfram),
        Self::Plot(ImageFormat::Svg),
        Self::Plot(ImageFormat::Png),
        Self::Plot(ImageFormat::Pdf),
    ];

    fn description(self) -> Description {
        match self {
            Self::List(ListFormat::Text) => Description {
                name: "text",
                extensions: &["txt", "text"],
                label: "text",
                help: "Plain text, with boards like 013/320/003",
            },
            Self::List(ListFormat::Json) => {
                Description { name: "json", extensions: &["json"], label: "JSON", help: "One JSON list of objects" }
            }
            Self::List(ListFormat::Jsonl) => Description {
                name: "jsonl",
                extensions: &["jsonl", "ndjson"],
                label: "JSON lines",
                help: "One JSON object a line",
            },
            Self::List(ListFormat::Csv) => {
                Description { name: "csv", extensions: &["csv"], label: "CSV", help: "A table with a heading" }
            }
            Self::List(ListFormat::Wolfram) => Description {
                name: "wolfram",
                extensions: &["wl", "m", "wolfram"],
                label: "Wolfram",
                help: "A Wolfram Language expression, for Mathematica",
            },
            Self::Plot(ImageFormat::Svg) => {
                Description { name: "svg", extensions: &["svg"], label: "plot", help: "A plot of the histograms" }
            }
            Self::Plot(ImageFormat::Png) => {
                Description { name: "png", extensions: &["png"], label: "PNG plot", help: "A plot of the histograms" }
            }
            Self::Plot(ImageFormat::Pdf) => {
                Description { name: "pdf", extensions: &["pdf"], label: "PDF plot", help: "A plot of the histograms" }
            }
        }
    }

    /// The format with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The format of files with this extension, which is in lower case and has no dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.description().extensions.contains(&extension))
    }

    /// The word by which a user asks for it.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// The usual extension of its files.
    pub fn extension(self) -> &'static str {
        self.description().extensions[0]
    }

    /// The text of a link to a file of it.
    pub fn label(self) -> &'static str {
        self.description().label
    }

    /// One line that says what it is.
    pub fn help(self) -> &'static str {
        self.description().help
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_and_extension_leads_back_to_its_format() {
        for format in Format::ALL {
            assert_eq!(Format::from_name(format.name()), Some(format));
            for extension in format.description().extensions {
                assert_eq!(Format::from_extension(extension), Some(format));
            }
        }
        assert_eq!(Format::from_extension("gif"), None);
    }
}
