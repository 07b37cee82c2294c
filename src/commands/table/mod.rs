//! `table`: the number of perfect boards for several sizes and sets of symbols.

mod axes;
mod cells;
mod destination;
mod plot;

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use coinperm_coordinator::internal::Precision;
use coinperm_formats::table::Table;

use self::axes::SymbolChoice;
use self::cells::{CellLimits, Counter};
use self::destination::DestinationFlags;
use crate::flags::compute::Compute;
use crate::flags::duration;
use crate::flags::source::StateFlag;

#[derive(clap::Args)]
#[command(after_help = "Each count is an ordinary run in the state folder. So the same command resumes after Ctrl-C, \
                        another --format needs no new work, and a longer --time-limit refines the table.")]
pub struct Args {
    /// The numbers of rows, 1 to 15, with commas between them; 1-6 is a range
    #[arg(long, alias = "size", required = true, value_name = "N,…", value_delimiter = ',', value_parser = axes::sizes)]
    sizes: Vec<RangeInclusive<usize>>,
    /// The sets of arrows, with commas between them; `all` takes every set of three or more arrows, but only
    /// one of those that are equivalent, and so have the same counts
    #[arg(long, default_value = "0123", value_name = "S,…|all", value_parser = axes::symbols)]
    symbols: SymbolChoice,
    /// The time allowed for each count, including time spent on it before. A count is exact if a short trial shows
    /// that its search fits that time, and is estimated otherwise
    #[arg(long, default_value = "10s", value_name = "TIME", value_parser = duration::parse)]
    time_limit: Duration,
    /// Stop an estimate sooner, once its 95% interval is this narrow on each side: 1%, or 0.01
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true)]
    precision: Option<Precision>,
    #[command(flatten)]
    destination: DestinationFlags,
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    compute: Compute,
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let sizes = axes::checked_sizes(args.sizes)?;
    let sets = args.symbols.sets(&sizes);
    let destination = args.destination.open(&sets, json)?;
    let limits =
        CellLimits { time: args.time_limit, precision: args.precision, wants_estimates: destination.shows_estimates() };
    let mut counter = Counter::new(args.state.folder(), args.compute, limits)?;

    let mut counts = Vec::new();
    for &size in &sizes {
        for set in &sets {
            counts.push(counter.count(size, set.symbols).await?);
        }
    }
    destination.write(&Table { sizes, sets, counts })
}
