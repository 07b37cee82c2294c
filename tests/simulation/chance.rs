//! The virtual time, and the faults that a seed draws as it passes. They occur for a while, and then stop.

use std::time::Duration;

use fastrand::Rng;

pub const STEP: Duration = Duration::from_millis(100);

pub struct Chance {
    random: Rng,
    /// From 0 to 1. Every fault's chance is multiplied by it.
    severity: f64,
    now: Duration,
    faults_end: Duration,
}

impl Chance {
    pub fn new(mut random: Rng, faults_end: Duration) -> Self {
        let severity = random.f64();
        Self { random, severity, now: Duration::ZERO, faults_end }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn step(&mut self) {
        self.now += STEP;
    }

    pub fn random(&mut self) -> &mut Rng {
        &mut self.random
    }

    pub fn have_faults_ended(&self) -> bool {
        self.now >= self.faults_end
    }

    /// Whether a fault occurs that has this chance at its worst.
    pub fn happens(&mut self, chance: f64) -> bool {
        !self.have_faults_ended() && self.random.f64() < chance * self.severity
    }

    /// A random time within this many seconds, and no later than the end of the faults.
    pub fn time_within(&mut self, seconds: f64) -> Duration {
        let delay = Duration::from_secs_f64(seconds * self.random.f64());
        self.faults_end.min(self.now + delay)
    }
}
