//! A type for each kind of id and name, so that one cannot be passed for another.

use std::fmt;
use std::str::FromStr;

use crate::malformed::Malformed;

const MAX_NAME_BYTES: usize = 200;

/// Accepts only names that are harmless in a terminal, a URL, a file name or a spreadsheet.
pub fn check_name(field: &'static str, name: &str) -> Result<(), Malformed> {
    let is_plain = name.chars().all(|character| character.is_alphanumeric() || "._+-".contains(character));
    let starts_well = name.starts_with(char::is_alphanumeric);
    if is_plain && starts_well && name.len() <= MAX_NAME_BYTES {
        return Ok(());
    }
    let rule = format!("use at most {MAX_NAME_BYTES} letters, digits and . _ + -, starting with a letter or digit");
    Err(Malformed::new(field, rule))
}

/// Defines a name that has passed [`check_name`]. `$field` is what an error calls it.
macro_rules! checked_name {
    ($(#[$documentation:meta])* $name:ident, $field:literal) => {
        $(#[$documentation])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(String);

        impl $name {
            /// The name as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = Malformed;

            fn from_str(text: &str) -> Result<Self, Malformed> {
                check_name($field, text)?;
                Ok(Self(text.to_owned()))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.pad(&self.0)
            }
        }
    };
}

/// Defines an id that is a 64-bit number on the wire.
macro_rules! numeric_id {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u64);

        impl $name {
            /// The id with this number.
            pub fn new(number: u64) -> Self {
                Self(number)
            }

            /// Its number.
            pub fn number(self) -> u64 {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

checked_name!(
    /// The name of a run, which is unique within a state folder.
    RunName,
    "run name"
);
checked_name!(
    /// The name under which a worker's results are credited. It survives a restart.
    WorkerId,
    "worker id"
);
checked_name!(
    /// The name of a kernel, such as `avx2`. It may be one that this CPU cannot run.
    KernelName,
    "kernel"
);
checked_name!(
    /// The name of the machine on which a worker runs.
    HostName,
    "host"
);
checked_name!(
    /// A build of coinperm: its version, and then `+` and its commit if that is known, as in `0.1.0+9e7a4f3`.
    Release,
    "release"
);

impl Release {
    /// The version of these libraries, for a program that does not know their commit.
    pub fn of_the_libraries() -> Self {
        Self(env!("CARGO_PKG_VERSION").to_owned())
    }

    /// Its version, and its commit.
    pub fn parts(&self) -> (&str, Option<&str>) {
        match self.0.split_once('+') {
            Some((version, commit)) => (version, Some(commit)),
            None => (&self.0, None),
        }
    }
}

numeric_id!(
    /// A lease's id. It is unique within a state folder, and later leases have greater ones.
    LeaseId
);
numeric_id!(
    /// A random number that a worker draws when it starts. Leases belong to it.
    ProcessId
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_names_are_refused() {
        let long = "a".repeat(MAX_NAME_BYTES + 1);
        for name in ["", "../x", "a/b", "<b>", "a'; DROP", "=1+1", "-x", "a\u{1b}[2J", "a\nb", "a\u{202e}b", &long] {
            assert!(name.parse::<RunName>().is_err(), "{name:?}");
        }
        let name: RunName = "5x5-0123.größe_2".parse().unwrap();
        assert_eq!(name.as_str(), "5x5-0123.größe_2");
    }
}
