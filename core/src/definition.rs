//! What a search is asked to count, and the theorems that answer without one.

use std::fmt;
use std::str::FromStr;

use crate::{Rule, Symbol, Symbols, Template, Theorem};

/// The largest size that can be searched: its cells fit one 128-bit plane, and its states 15 bits.
pub const MAX_SEARCH_SIZE: usize = 11;

/// What is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Only the perfect boards, which allows pruning.
    #[default]
    Perfect,
    /// Also the histograms of every board's cycles.
    Spectrum,
}

/// Text that names no [`Mode`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the mode is `perfect` or `spectrum`")]
pub struct UnknownMode;

impl FromStr for Mode {
    type Err = UnknownMode;

    fn from_str(text: &str) -> Result<Self, UnknownMode> {
        match text {
            "perfect" => Ok(Self::Perfect),
            "spectrum" => Ok(Self::Spectrum),
            _ => Err(UnknownMode),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Perfect => "perfect",
            Self::Spectrum => "spectrum",
        })
    }
}

/// Everything that decides a search's shards and tallies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Definition {
    /// The number of rows, 1 to [`MAX_SEARCH_SIZE`].
    pub size: usize,
    /// The arrows that a free cell may hold.
    pub symbols: Symbols,
    /// The fixed cells, if any.
    pub template: Option<Template>,
    /// How the coins move.
    pub rule: Rule,
    /// What is counted.
    pub mode: Mode,
    /// Whether spectrum mode also tabulates the distinct spectra.
    pub spectra: bool,
    /// Whether to visit one board of each class, where that applies.
    pub symmetry: bool,
    /// Picks the order of the shards.
    pub seed: u64,
}

/// Why a [`Definition`] cannot be searched.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DefinitionError {
    /// The size is out of range.
    #[error("size {0} cannot be searched; give a size from 1 to {MAX_SEARCH_SIZE}")]
    Size(usize),
    /// The template has another size.
    #[error("the size is {size}, but the template is {template}×{template}")]
    TemplateSize {
        /// The size asked for.
        size: usize,
        /// The template's size.
        template: usize,
    },
    /// Spectra are asked for in perfect mode.
    #[error("the table of spectra needs spectrum mode")]
    SpectraInPerfectMode,
}

impl Definition {
    /// Counts the perfect boards of this size on these symbols, with symmetry reduction and seed 0.
    pub fn new(size: usize, symbols: Symbols) -> Self {
        let (rule, mode) = Default::default();
        Self { size, symbols, template: None, rule, mode, spectra: false, symmetry: true, seed: 0 }
    }

    /// Starts a definition of this size. Its defaults are those of [`new`](Self::new), on the symbols `0123`.
    pub fn builder(size: usize) -> DefinitionBuilder {
        DefinitionBuilder(Self::new(size, Symbols::STRAIGHT))
    }

    /// The names of the fields in which `other` differs.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self { size, symbols, template, rule, mode, spectra, symmetry, seed } = self;
        let fields = [
            ("size", *size != other.size),
            ("symbols", *symbols != other.symbols),
            ("template", *template != other.template),
            ("mode", *mode != other.mode),
            ("rule", *rule != other.rule),
            ("spectra", *spectra != other.spectra),
            ("symmetry", *symmetry != other.symmetry),
            ("seed", *seed != other.seed),
        ];
        let mut names = Vec::new();
        for (name, differs) in fields {
            if differs {
                names.push(name);
            }
        }
        names
    }

    pub(crate) fn check(&self) -> Result<(), DefinitionError> {
        let size = self.size;
        match self.template.as_ref().map(Template::size) {
            _ if !(1..=MAX_SEARCH_SIZE).contains(&size) => Err(DefinitionError::Size(size)),
            Some(template) if template != size => Err(DefinitionError::TemplateSize { size, template }),
            _ if self.spectra && self.mode == Mode::Perfect => Err(DefinitionError::SpectraInPerfectMode),
            _ => Ok(()),
        }
    }

    /// The cells, row by row. A free one is `None`.
    pub(crate) fn cells(&self) -> Vec<Option<Symbol>> {
        self.template.as_ref().map_or_else(|| vec![None; self.size * self.size], |template| template.cells().to_vec())
    }

    /// Whether some board of the space holds `symbol`.
    pub(crate) fn can_hold(&self, symbol: Symbol) -> bool {
        self.cells().iter().any(|cell| cell.map_or(self.symbols.contains(symbol), |fixed| fixed == symbol))
    }

    pub(crate) fn theorem(&self) -> Option<Theorem> {
        if self.size == 1 {
            None
        } else if self.rule == Rule::Simultaneous {
            Some(Theorem::Simultaneous)
        } else if self.size.is_multiple_of(2) {
            Some(Theorem::EvenSize)
        } else {
            (Symbol::ALL.into_iter().filter(|&symbol| self.can_hold(symbol)).count() <= 2)
                .then_some(Theorem::TwoSymbols)
        }
    }
}

/// Makes a [`Definition`], one choice at a time. [`Definition::builder`] starts one.
#[derive(Clone, Debug)]
#[must_use]
pub struct DefinitionBuilder(Definition);

impl DefinitionBuilder {
    /// The arrows that a free cell may hold. The default is `0123`.
    pub fn symbols(mut self, symbols: Symbols) -> Self {
        self.0.symbols = symbols;
        self
    }

    /// The fixed cells. By default every cell is free.
    pub fn template(mut self, template: impl Into<Option<Template>>) -> Self {
        self.0.template = template.into();
        self
    }

    /// How the coins move. The default is the sequential rule.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.0.rule = rule;
        self
    }

    /// What is counted. The default is the perfect boards alone.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.0.mode = mode;
        self
    }

    /// Whether spectrum mode also tabulates the distinct spectra. By default it does not.
    pub fn spectra(mut self, spectra: bool) -> Self {
        self.0.spectra = spectra;
        self
    }

    /// Whether to visit one board of each class, where that applies. By default a search does.
    pub fn symmetry(mut self, symmetry: bool) -> Self {
        self.0.symmetry = symmetry;
        self
    }

    /// Picks the order of the shards. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// The definition, if it can be searched.
    pub fn build(self) -> Result<Definition, DefinitionError> {
        self.0.check()?;
        Ok(self.0)
    }
}
