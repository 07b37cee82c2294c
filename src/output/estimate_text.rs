//! An estimate in words, and the run that draws samples for one.

use coinperm_coordinator::internal::{Estimate, Report};
use coinperm_core::BigUint;
use coinperm_formats::words::{counted, grouped, significant};

const FEWEST_DIGITS: usize = 3;
const MOST_DIGITS: usize = 9;
/// An interval that reaches further than this is too lopsided for one figure with a ±.
const WIDEST_WITH_SIGN: f64 = 1.0;
/// Where there are perfect boards, one sample in a hundred or more usually meets some.
const MANY_EMPTY_SAMPLES: u32 = 10_000;
/// A search that has more CPU time than this left, which is a core-year, is told of estimates.
const MOST_SECONDS_TO_FINISH: f64 = 3.2e7;
/// So is one of more than 2⁶⁴ boards, even before it has been timed.
const MOST_BOARDS_TO_FINISH: u128 = 1 << 64;

/// The estimate of any kind of run, with its interval.
pub fn estimate(report: &Report) -> String {
    let Some(estimate) = report.estimate else {
        return without_estimate(report, "too little to tell yet");
    };
    if !report.draws_samples() {
        return from_shards(estimate);
    }
    let [low, high] = rounded_outward(estimate);
    let doubt = if report.estimate_caveat.is_some() { ", not to be trusted" } else { "" };
    format!("{} (95% interval {low} to {high}{doubt})", with_half_width(estimate))
}

/// For a table: `about 1.173e22 ±1.4%`.
pub fn brief_estimate(report: &Report) -> String {
    let Some(estimate) = report.estimate else {
        return without_estimate(report, "no estimate yet");
    };
    let doubt = if report.estimate_caveat.is_some() { " (not to be trusted)" } else { "" };
    format!("about {}{doubt}", with_half_width(estimate))
}

/// A precision, or some boards to stop after, would never be reached in a space that has none.
fn without_estimate(report: &Report, usual_words: &str) -> String {
    let has_drawn_many = report.samples.as_ref().is_some_and(|samples| *samples >= MANY_EMPTY_SAMPLES.into());
    if has_drawn_many && report.boards_met == Some(0) {
        return "none met, so there may be none, and only a time limit may end the run".to_owned();
    }
    usual_words.to_owned()
}

/// The estimate of an unfinished search.
fn from_shards(estimate: Estimate) -> String {
    let perfect = significant(estimate.perfect, digits_for(estimate));
    let [low, high] = rounded_outward(estimate);
    format!("{perfect} in the whole space (95% interval {low} to {high})")
}

fn with_half_width(estimate: Estimate) -> String {
    let perfect = significant(estimate.perfect, digits_for(estimate));
    if estimate.half_width() > WIDEST_WITH_SIGN {
        return perfect;
    }
    format!("{perfect} ±{}%", significant(100.0 * estimate.half_width(), 2))
}

/// The ends of the interval, so that it never looks narrower than it is.
fn rounded_outward(estimate: Estimate) -> [String; 2] {
    let digits = digits_for(estimate);
    let write = |end: f64, round: fn(f64) -> f64| {
        let last_digit = 10_f64.powf(end.log10().floor() + 1.0 - digits as f64);
        significant(round(end / last_digit) * last_digit, digits)
    };
    [write(estimate.low, f64::floor), write(estimate.high, f64::ceil)]
}

/// Enough to show the width of the interval to about two digits: 4 for ±1.4%.
fn digits_for(estimate: Estimate) -> usize {
    let digits = 2.0 - estimate.half_width().log10().floor();
    (digits as usize).clamp(FEWEST_DIGITS, MOST_DIGITS)
}

/// `1,000 samples`.
pub fn samples(report: &Report) -> String {
    counted(report.samples.as_ref().unwrap_or(&BigUint::ZERO), "sample")
}

/// How far an estimate has come towards its precision, from 0 to 1. A half of the width takes four times the samples.
pub fn share_of_precision(report: &Report) -> Option<f64> {
    let wanted = report.precision?.share();
    let trusted = report.estimate.filter(|_| report.estimate_caveat.is_none());
    Some(trusted.map_or(0.0, |estimate| (wanted / estimate.half_width()).powi(2).min(1.0)))
}

/// What a run that draws samples has in place of the boards covered and counted.
pub fn facts(report: &Report) -> Vec<(&'static str, String)> {
    let drawn = grouped(report.samples.as_ref().unwrap_or(&BigUint::ZERO));
    let met = match report.boards_met {
        None | Some(0) => "no perfect board".to_owned(),
        Some(boards) => counted(boards, "perfect board"),
    };
    let mut samples = format!("{drawn}, which met {met}");
    if let Some(used) = report.samples_used.as_ref().filter(|_| report.samples_used != report.samples) {
        samples += &format!("; the estimate uses the {} before any gap", grouped(used));
    }
    let mut lines = vec![("samples", samples), ("estimate", estimate(report))];
    if let Some(caveat) = &report.estimate_caveat {
        lines.push(("caution", format!("{caveat}; draw more")));
    }
    if let Some(precision) = report.precision {
        lines.push(("precision", format!("±{precision} is asked for")));
    }
    lines
}

/// Points a search for perfect boards to the sampler, if it cannot finish.
pub fn pointer(report: &Report) -> Option<&'static str> {
    let is_out_of_reach = report.cpu_seconds_left.is_some_and(|seconds| seconds > MOST_SECONDS_TO_FINISH)
        || report.space > MOST_BOARDS_TO_FINISH.into();
    let counts_perfect_boards = report.samples.is_none() && report.histograms.is_none();
    let would_help = counts_perfect_boards && !report.status.is_complete();
    (is_out_of_reach && would_help)
        .then_some("this space is too large to count; --mode estimate is made for such spaces")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_search_shows_the_whole_width_of_its_interval() {
        let narrow = Estimate { perfect: 2.192_01e11, low: 2.189_87e11, high: 2.194_25e11 };
        assert_eq!(from_shards(narrow), "2.1920e11 in the whole space (95% interval 2.1898e11 to 2.1943e11)");
        let wide = Estimate { perfect: 2.0e11, low: 1.666e11, high: 2.401e11 };
        assert_eq!(from_shards(wide), "2.00e11 in the whole space (95% interval 1.66e11 to 2.41e11)");
    }
}
