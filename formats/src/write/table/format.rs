//! The formats of a table, and their names.

/// A way to write a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Text,
    Csv,
    Latex,
    Wolfram,
    /// The exact counts alone, as the OEIS takes them. It is meant for one set of symbols.
    Bfile,
    Json,
}

impl TableFormat {
    /// Every format, in the order in which they are offered.
    pub const ALL: [Self; 6] = [Self::Text, Self::Csv, Self::Latex, Self::Wolfram, Self::Bfile, Self::Json];

    /// The word by which a user asks for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Csv => "csv",
            Self::Latex => "latex",
            Self::Wolfram => "wolfram",
            Self::Bfile => "bfile",
            Self::Json => "json",
        }
    }

    /// One line that says what it is.
    pub fn help(self) -> &'static str {
        match self {
            Self::Text => "Columns, with notes beneath",
            Self::Csv => "One row for each entry",
            Self::Latex => "A tabular that needs no package",
            Self::Wolfram => "A list of associations",
            Self::Bfile => "The exact counts on one set of symbols, for the OEIS",
            Self::Json => "A list of objects",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The format of files with this extension, which is in lower case and has no dot. A `txt` file can hold any.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "tex" => Some(Self::Latex),
            "wl" | "m" => Some(Self::Wolfram),
            name => Self::from_name(name),
        }
    }
}
