//! What a user of the command line can do about an error. The libraries give only the cause.

use coinperm_coordinator::internal::{Conflict, Error as StateError};
use coinperm_core::DefinitionError;
use coinperm_worker::internal::WorkError;

/// The error's message, and then any advice.
pub fn explained(error: &anyhow::Error) -> String {
    match advice(error) {
        Some(advice) => format!("{error:#}; {advice}"),
        None => format!("{error:#}"),
    }
}

fn advice(error: &anyhow::Error) -> Option<String> {
    if let Some(StateError::Refused(conflict)) = error.downcast_ref() {
        return on_conflict(conflict);
    }
    if let Some(error) = error.downcast_ref::<StateError>() {
        return on_state(error).map(str::to_owned);
    }
    if let Some(error) = error.downcast_ref::<DefinitionError>() {
        return on_definition(error).map(str::to_owned);
    }
    if let Some(WorkError::WrongAnswer(_)) = error.downcast_ref() {
        return Some("try --kernel scalar, and have the hardware checked".to_owned());
    }
    None
}

fn on_definition(error: &DefinitionError) -> Option<&'static str> {
    match error {
        DefinitionError::TemplateSize { .. } => Some("leave the size out"),
        DefinitionError::SpectraInPerfectMode => Some("add --mode spectrum"),
        _ => None,
    }
}

fn on_state(error: &StateError) -> Option<&'static str> {
    match error {
        StateError::NoState(_) => Some("name the right one with --state, or start a search"),
        StateError::Owned(_) => Some("stop it, join it, or use another --state"),
        StateError::Damaged(_) => {
            Some("restore a copy, or rescue the sound ranges with `coinperm merge --salvage FOLDER --state NEW-FOLDER`")
        }
        StateError::Unbalanced(..) => Some("run it again with --audit 1 to mend it"),
        StateError::Storage(_) => Some(
            "if the disk is full or the folder is read-only, mend that and run the same command again; \
             everything stored so far is kept",
        ),
        StateError::File { .. } => Some("check the path and its permissions, or use another --state"),
        _ => None,
    }
}

fn on_conflict(conflict: &Conflict) -> Option<String> {
    match conflict {
        Conflict::DifferentRun { settings, .. } => {
            Some(format!("to resume it, repeat its flags ({}), or else give another --name", flags_of(settings)))
        }
        Conflict::TooManyRuns(_) => Some("use another --state".to_owned()),
        Conflict::DifferentParts { settings, .. } => {
            Some(format!("only parts of one run can be merged, so each needs the same {}", flags_of(settings)))
        }
        Conflict::UnrelatedRuns { settings, .. } => Some(format!(
            "parts of one run need the same {}; if they are meant to be two runs, merge each by itself with --run NAME",
            flags_of(settings)
        )),
        Conflict::FoldersDisagree { shards, .. } => {
            Some(format!("`verify --range {}` tells which is wrong", shards.start()))
        }
        Conflict::TooDamagedToDelete { .. } => {
            Some("rescue the other runs with `coinperm merge --salvage FOLDER --state NEW-FOLDER`".to_owned())
        }
        Conflict::ShardNotDone { name, .. } => Some(format!("`status {name} --shards` lists them")),
        _ => None,
    }
}

/// The flags that give these settings of a run: `--seed, --keep`.
fn flags_of(settings: &[&str]) -> String {
    let flag_of = |setting: &&str| match *setting {
        "symmetry" => "--no-symmetry".to_owned(),
        other => format!("--{other}"),
    };
    let flags: Vec<String> = settings.iter().map(flag_of).collect();
    flags.join(", ")
}
