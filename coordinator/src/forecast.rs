//! Whether the boards that a run would keep fit its disk.

use std::time::{Duration, Instant};

use coinperm_core::{Kernel, Searcher, Space};
use coinperm_proto::encode_places;
use coinperm_proto::v1::SubmitRequest;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::{Folder, check_submission};

const SAMPLE_TIME: Duration = Duration::from_millis(200);
const SAMPLE_BOARDS: usize = 200_000;
/// No board takes more than this, with SQLite's share.
const MOST_BYTES_PER_BOARD: f64 = 16.0;

impl Folder {
    /// What the user should know before this run is started here. Searches a brief sample if it has to.
    pub fn warnings(&self, request: &SubmitRequest) -> Vec<String> {
        let free = self.path().ancestors().chain([".".as_ref()]).find_map(|path| fs4::available_space(path).ok());
        free.and_then(|free| storage_warning(request, free as f64)).into_iter().collect()
    }
}

fn storage_warning(request: &SubmitRequest, free_bytes: f64) -> Option<String> {
    let space = check_submission(request).ok().filter(|space| space.settled_by().is_none())?;
    let limits = request.limits.unwrap_or_default();
    let share = limits.part.map_or(1.0, |part| 1.0 / part.count as f64);
    let most = limits.stop_after.or(Some(request.keep).filter(|&keep| keep != coinperm_proto::KEEP_ALL));
    let most = most.map_or(f64::INFINITY, |boards| boards as f64).min(space.board_count().to_f64()?);
    if most * MOST_BYTES_PER_BOARD < free_bytes {
        return None;
    }
    let (boards, bytes_per_board) = sample(&space)?;
    let boards = most.min(boards * share);
    let gigabytes =
        |bytes: f64| if bytes < 1e14 { format!("{:.3} GB", bytes / 1e9) } else { format!("{:.0e} GB", bytes / 1e9) };
    (boards * bytes_per_board > free_bytes).then(|| {
        format!(
            "the boards will not fit the disk: this run would keep about {boards:.1e} in {}, and {} is free. \
             It will stop cleanly when the disk is full; give a smaller --keep to avoid that",
            gigabytes(boards * bytes_per_board),
            gigabytes(free_bytes),
        )
    })
}

/// The boards that the whole space would keep, and the bytes for each.
fn sample(space: &Space) -> Option<(f64, f64)> {
    let (began, all) = (Instant::now(), space.shard_count().to_u64().unwrap_or(u64::MAX));
    let (mut searcher, mut shards) = (Searcher::new(space, &BigUint::ZERO, u64::MAX, Kernel::best()), 0);
    while shards < all && began.elapsed() < SAMPLE_TIME && searcher.kept() < SAMPLE_BOARDS {
        let end = all.min(shards + 1 + shards / 8);
        searcher.search(shards..end);
        shards = end;
    }
    // A sample that finds nothing counts as one board, so that a vast space still gets its warning.
    let kept = searcher.finish().kept;
    let boards = kept.len().max(1) as f64;
    Some((
        boards * space.shard_count().to_f64()? / shards as f64,
        (encode_places(&kept).len() as f64 / boards).max(2.0),
    ))
}

#[cfg(test)]
mod tests {
    use coinperm_core::Definition;
    use coinperm_proto::KEEP_ALL;

    use super::*;

    #[test]
    fn only_a_run_that_would_not_fit_gets_a_warning() {
        let warning = |size, keep, free| {
            let definition = Some((&Definition::new(size, "0123".parse().unwrap())).into());
            storage_warning(&SubmitRequest { name: "run".to_owned(), definition, keep, limits: None }, free)
        };
        assert!(warning(7, KEEP_ALL, 1e12).is_some_and(|text| text.contains("will not fit")));
        assert!(warning(5, KEEP_ALL, 1e6).is_some());
        assert_eq!(warning(5, KEEP_ALL, 1e12), None);
        assert_eq!(warning(7, 1000, 1e6), None);
    }
}
