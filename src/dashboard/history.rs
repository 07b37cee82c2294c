//! Each run's rate over time, since this process began. The older it grows, the coarser it is sampled.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use coinperm_coordinator::Desk;
use coinperm_formats::picture::plot::RateSample;

const SAMPLE_PERIOD: Duration = Duration::from_secs(1);
const MAX_SAMPLES: usize = 400;

#[derive(Default)]
struct Samples {
    rates: Vec<(Instant, f64)>,
    spacing: Duration,
}

impl Samples {
    fn add(&mut self, now: Instant, rate: f64) {
        if self.rates.last().is_some_and(|&(latest, _)| now < latest + self.spacing) {
            return;
        }
        self.rates.push((now, rate));
        if self.rates.len() == MAX_SAMPLES {
            self.rates = self.rates.chunks(2).map(|pair| (pair[1].0, pair[0].1.midpoint(pair[1].1))).collect();
            self.spacing = 2 * self.spacing.max(SAMPLE_PERIOD);
        }
    }
}

#[derive(Default)]
pub struct History(Mutex<HashMap<String, Samples>>);

impl History {
    /// Samples for ever.
    pub async fn record(&self, desk: &Desk) {
        loop {
            tokio::time::sleep(SAMPLE_PERIOD).await;
            let mut runs = self.0.lock().expect("nothing panics while it holds this lock");
            for run in &desk.activity().runs {
                match (run.progress.map(|progress| progress.boards_per_second), runs.get_mut(&run.name)) {
                    (Some(Some(rate)), _) => runs.entry(run.name.clone()).or_default().add(Instant::now(), rate),
                    (None, Some(samples)) => samples.add(Instant::now(), 0.0),
                    _ => {}
                }
            }
        }
    }

    /// A run's samples, oldest first.
    pub fn of(&self, name: &str) -> Vec<RateSample> {
        let runs = self.0.lock().expect("nothing panics while it holds this lock");
        runs.get(name)
            .iter()
            .flat_map(|samples| &samples.rates)
            .map(|(time, rate)| RateSample { seconds_ago: time.elapsed().as_secs_f64(), boards_per_second: *rate })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_of_samples_stay_few_and_span_the_whole_time() {
        let (mut samples, start) = (Samples::default(), Instant::now());
        (0..300_000).for_each(|second| samples.add(start + second * SAMPLE_PERIOD, 5.0));
        assert!((MAX_SAMPLES / 2..MAX_SAMPLES).contains(&samples.rates.len()));
        assert!(samples.rates[samples.rates.len() - 1].0 - samples.rates[0].0 > 290_000 * SAMPLE_PERIOD);
    }
}
