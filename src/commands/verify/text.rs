//! What `verify` says in words: what it has established, and what it has not.

use coinperm_coordinator::internal::{Accounts, AuditSummary, RangeCheck, Report, Status};
use coinperm_formats::words::{approximate, counted, fields, grouped, rounded, significant};

use super::outcome::Outcome;
use crate::output::gap_text::gaps;
use crate::output::report_text::{heading, perfect};
use crate::output::spectrum_text::matches;

const HIGHEST_PARTIAL_SHARE: f64 = 0.999;
const GAPS_SHOWN: usize = 20;
/// The JSON has a sum of values in full, which can take 200 digits.
const DIGITS_OF_A_SUM: usize = 9;

pub fn as_text(outcome: &Outcome) -> String {
    let mut lines = Vec::new();
    if let Some((report, accounts)) = outcome.whole_run() {
        lines.extend(matches(report));
        lines.push(("perfect", perfect(report)));
        lines.push(("audits", describe_audits(&accounts.audits)));
    }
    for check in &outcome.checks {
        lines.push(("recomputed", describe_check(check)));
    }
    let heading = outcome.report.as_ref().map_or_else(|| format!("{}: no count to give", outcome.name), heading);
    let mut text = fields(&heading, &lines);
    for (title, sentences) in [("Established", established(outcome)), ("Not established", not_established(outcome))] {
        if !sentences.is_empty() {
            text += &format!("\n{title}:\n");
        }
        for sentence in sentences {
            text += &format!("  - {sentence}\n");
        }
    }
    text
}

fn describe_audits(audits: &AuditSummary) -> String {
    if audits.passed.count == 0 {
        return "no result was computed twice".to_owned();
    }
    format!(
        "{} of {} agreed with a second computation; {} on another machine, and {} on another kernel, as far as is recorded",
        grouped(audits.passed.count),
        counted(audits.results, "result"),
        grouped(audits.passed.on_another_machine),
        grouped(audits.passed.on_another_kernel),
    )
}

fn describe_check(check: &RangeCheck) -> String {
    let verdict = if check.agrees { "agrees" } else { "DIFFERS" };
    let (recorded, found) = match (&check.value_sums, check.matches) {
        (Some(sums), _) => {
            let [recorded, found] = sums.each_ref().map(|sum| significant(approximate(sum), DIGITS_OF_A_SUM));
            (format!("a sum of {recorded}"), found)
        }
        (None, Some([recorded, found])) => (format!("{} matching", grouped(recorded)), grouped(found)),
        (None, None) => (format!("{} perfect", grouped(&check.recorded_perfect)), grouped(&check.perfect_now)),
    };
    let kernel_now = if check.is_other_kernel { check.kernel_now.name() } else { "the same kernel" };
    format!(
        "{} {verdict}: {recorded} recorded by {} on {}, and {found} now on {kernel_now}",
        check.shards, check.recorded_by, check.recorded_code.kernel
    )
}

pub fn percentage(share: f64) -> String {
    format!("{}%", rounded(100.0 * share))
}

pub fn established(outcome: &Outcome) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some((report, accounts)) = outcome.whole_run() {
        if let Status::Complete { theorem: Some(theorem) } = &report.status {
            return vec![format!("The count is 0 by a theorem: {theorem}.")];
        }
        sentences.extend(established_by_accounts(report, accounts, outcome.is_archive));
    }
    if !outcome.checks.is_empty() && outcome.wrong_ranges().is_empty() {
        let which = if outcome.has_recomputed_all() {
            "Every range".to_owned()
        } else {
            let ranges = counted(outcome.checks.len(), "range");
            // Some ranges that were left out may hold next to no work.
            let share = percentage(outcome.share_recomputed.min(HIGHEST_PARTIAL_SHARE));
            format!("{share} of the stored work, in {ranges},")
        };
        let has_histograms = outcome.checks.iter().any(|check| check.recorded_histograms.is_some());
        let found = if has_histograms { "counts, histograms and boards" } else { "counts and boards" };
        sentences.push(format!("{which} gives the same {found} when it is computed again here."));
    }
    sentences
}

fn established_by_accounts(report: &Report, accounts: &Accounts, is_archive: bool) -> Vec<String> {
    let ranges = counted(accounts.ranges, "range");
    let totals = if is_archive { "The report's counts are their sums." } else { "They add up to the stored totals." };
    let mut sentences = vec![
        "What is stored passes its checksums.".to_owned(),
        format!("The results, of {ranges}, are each consistent, and never overlap. {totals}"),
    ];
    if report.gap_count == 0 {
        sentences.push("They cover the whole space.".to_owned());
    }
    if accounts.boards > 0 {
        let boards = grouped(accounts.boards);
        let spare = if accounts.boards > report.kept { ", which is more than the run keeps" } else { "" };
        let claim = if report.matches.is_some() { "meets the condition" } else { "is perfect" };
        sentences.push(format!("Each stored board ({boards} of them{spare}) {claim}, by the naive reference."));
    }
    sentences
}

pub fn not_established(outcome: &Outcome) -> Vec<String> {
    let report = outcome.report.as_ref();
    if report.is_some_and(|report| matches!(report.status, Status::Complete { theorem: Some(_) })) {
        return Vec::new();
    }
    let mut sentences = Vec::new();
    match outcome.whole_run() {
        Some((report, accounts)) => sentences.extend(not_established_by_accounts(outcome, report, accounts)),
        None => sentences.push("Anything of the other ranges, or of the totals.".to_owned()),
    }
    if outcome.checks.iter().any(|check| !check.is_other_kernel) {
        sentences
            .push("That the kernel is right: where the same code ran twice, only the machine was checked.".to_owned());
    }
    let shared_code = if report.is_some_and(Report::draws_samples) {
        "the weights that the sampler gives its boards"
    } else if report.is_some_and(|report| report.symmetries > 1) {
        "the shards' order and the symmetry reduction"
    } else {
        "the shards' order"
    };
    sentences.push(format!("That the code which all kernels share is right, such as {shared_code}."));
    sentences
}

fn not_established_by_accounts(outcome: &Outcome, report: &Report, accounts: &Accounts) -> Vec<String> {
    let mut sentences = Vec::new();
    if report.draws_samples() {
        sentences.push("A count. This run is an estimate, and about one interval in 20 misses the truth.".to_owned());
    } else if report.gap_count > 0 {
        sentences.push(format!("A final count, since the run has not searched {}.", gaps(report, GAPS_SHOWN)));
    } else if report.audits.pending > 0 {
        sentences.push(format!("A final count, since the run awaits {}.", counted(report.audits.pending, "audit")));
    }
    if !outcome.has_recomputed_all() {
        sentences.push("That the ranges which were not recomputed are right; --sample all recomputes them.".to_owned());
    }
    if accounts.share_in_long_ranges > 0.0 {
        sentences.push(format!(
            "A fair sample: {} of the work is in long ranges that an archive joined, and those are drawn last.",
            percentage(accounts.share_in_long_ranges)
        ));
    }
    if report.provenance.iter().any(|used| used.code.release.is_none()) {
        sentences.push(
            "Which release computed some of the results, or that the records of their audits were intact \
             before they were copied: the first release kept neither its name nor a checksum on those."
                .to_owned(),
        );
    }
    if !accounts.has_every_checksum {
        sentences.push(
            "That the records of audits and of workers shut out are intact: format 1 has no checksum on them."
                .to_owned(),
        );
    }
    sentences
}
