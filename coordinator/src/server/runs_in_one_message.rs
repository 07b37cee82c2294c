//! The reply to `ListRuns`, which is how the first release's clients get the list of runs.

use coinperm_proto::MAX_MESSAGE_BYTES;
use coinperm_proto::internal::v1;
use prost::Message;

use crate::error::Error;
use crate::ledger::Ledger;
use crate::report::{Detail, ListedRun};
use crate::state::live::LiveState;

/// Every report is whole if they all fit. Otherwise the largest lose their bulk, so that the list can still be read.
pub fn runs_in_one_message(ledger: &Ledger, live: &LiveState) -> Result<v1::ListRunsResponse, Error> {
    let mut reply = Reply::default();
    for name in ListedRun::names(ledger)? {
        let Some(run) = ListedRun::read(ledger, &name, live, Detail::Full)? else {
            continue;
        };
        let mut report = v1::RunReport::from(&run);
        if matches!(run, ListedRun::Faulty(_)) {
            // Those clients show the share covered as 100% if these two are equal. So this makes it 0%.
            report.space = "inf".to_owned();
        }
        reply.push(report);
        reply.shorten_to(MAX_MESSAGE_BYTES);
    }
    Ok(reply.message)
}

#[derive(Default)]
struct Reply {
    message: v1::ListRunsResponse,
    /// The bytes of the message. Measuring it afresh after each report would take long.
    bytes: usize,
    /// The bytes and the index of each report that is still whole, ascending.
    whole: Vec<(usize, usize)>,
}

/// The bytes of a field whose content has `length`: its tag, that length, and the content.
fn field_bytes(length: usize) -> usize {
    1 + prost::length_delimiter_len(length) + length
}

impl Reply {
    fn push(&mut self, report: v1::RunReport) {
        let bytes = field_bytes(report.encoded_len());
        self.bytes += bytes;
        self.whole.push((bytes, self.message.runs.len()));
        self.whole.sort_unstable();
        self.message.runs.push(report);
    }

    fn shorten_to(&mut self, most_bytes: usize) {
        while self.bytes > most_bytes
            && let Some((whole_bytes, index)) = self.whole.pop()
        {
            let report = &mut self.message.runs[index];
            report.histograms = None;
            report.shares = None;
            report.boards.clear();
            self.bytes -= whole_bytes;
            self.bytes += field_bytes(report.encoded_len()) + field_bytes(report.name.len());
            self.message.shortened.push(report.name.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply_of_at_most(most_bytes: usize) -> v1::ListRunsResponse {
        let mut reply = Reply::default();
        for (name, bins) in [("small", 10), ("large", 300), ("middling", 100)] {
            let cycle_length = (1..=bins).map(|length| (length, "1".to_owned())).collect();
            let histograms = Some(v1::Histograms { cycle_length, ..Default::default() });
            reply.push(v1::RunReport { name: name.to_owned(), histograms, ..Default::default() });
            reply.shorten_to(most_bytes);
        }
        assert_eq!(reply.bytes, reply.message.encoded_len());
        reply.message
    }

    #[test]
    fn only_a_list_that_would_not_fit_loses_histograms_and_it_says_whose() {
        let whole = reply_of_at_most(usize::MAX);
        assert_eq!(reply_of_at_most(whole.encoded_len()), whole);

        let shortened = reply_of_at_most(whole.encoded_len() - 1);
        assert_eq!(shortened.shortened, ["large"]);
        let have_histograms: Vec<bool> = shortened.runs.iter().map(|run| run.histograms.is_some()).collect();
        assert_eq!(have_histograms, [true, false, true]);
    }
}
