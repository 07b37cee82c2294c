//! A command that fails or is stopped never looks as if it had succeeded.

use std::fs;

use crate::support::fake_worker::{FakeWorker, result_skipping, shard_count};
use crate::support::process::Process;
use crate::support::sandbox::Sandbox;
use crate::support::wait::wait_for;

/// Starts the binary with a descriptor 4, which is a pipe that has no reader.
fn spawn_with_closed_pipe(sandbox: &Sandbox, arguments: &str) -> Process {
    // Descriptor 3 is the reader, for just as long as opening the pipe needs one.
    sandbox.shell(&format!("mkfifo pipe-$$ && exec 3<>pipe-$$ 4>pipe-$$ 3<&- && exec \"$COINPERM\" {arguments}"))
}

#[test]
fn a_closed_output_ends_a_listing_quietly() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --mode spectrum --no-symmetry --keep all --name job");
    sandbox.text("search --size 3 --part 0/2 --name paused");
    sandbox.text("pause paused");
    let commands = [
        "check Cycle81",
        "completions bash",
        "export job",
        "export job --histograms",
        "status",
        "status job --shards",
        "status job --shards --json",
        "status paused --watch",
    ];
    for command in commands {
        let exit = spawn_with_closed_pipe(&sandbox, &format!("{command} >&4")).wait().expect_success();
        assert!(!exit.log.contains("error"), "{command}: {exit:?}");
    }
}

#[test]
fn a_closed_output_does_not_hide_a_failure() {
    let sandbox = Sandbox::new();
    spawn_with_closed_pipe(&sandbox, "check Cycle81 01/2 >&4").wait().expect(2, "line 1");
    spawn_with_closed_pipe(&sandbox, "check Cycle81 01/2 >&4 2>&4").wait().expect(2, "");

    let search = spawn_with_closed_pipe(&sandbox, "search --size 7 --threads 1 >&4");
    search.wait_for_log("working on");
    search.signal("TERM");
    search.wait().expect(143, "interrupted");
}

#[test]
fn a_closed_output_does_not_hide_a_wrong_result_from_verify() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text("submit --size 3 --no-symmetry --audit 0 --name job");
    let worker = FakeWorker::new(&coordinator.address, "finds-nothing");
    let lease = worker.lease();
    worker.hand_in(vec![result_skipping(&lease, shard_count(&lease))]).unwrap();
    spawn_with_closed_pipe(&sandbox, "verify job --sample all >&4").wait().expect(1, "0..16");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure_that_names_the_output() {
    let sandbox = Sandbox::new();
    sandbox.run("search --size 3 --name job >/dev/full").expect(1, "cannot write to standard output");
    sandbox.run("export job --output /dev/full").expect(1, "cannot write /dev/full");
    for command in ["export job", "check Cycle81", "status job --shards", "status job --shards --json"] {
        sandbox.run(&format!("{command} >/dev/full")).expect(1, "No space left");
    }
}

#[test]
fn a_cancelled_run_fails_whoever_waits_for_it() {
    let sandbox = Sandbox::new();
    let search = sandbox.start_search("--size 7 --name job --threads 1 --json");
    sandbox.text("cancel job");
    assert_eq!(search.wait().expect(1, "was cancelled").json()["status"], "cancelled");

    let _coordinator = sandbox.start_coordinator("");
    let submit = spawn_with_closed_pipe(&sandbox, "submit --size 7 --name other --wait >&4");
    sandbox.wait_for_status("other", |report| report["open"] == true);
    sandbox.text("cancel other");
    submit.wait().expect(1, "was cancelled");
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_export_leaves_its_folder_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.text("search --template 20010/332../...../...../..... --keep all --name job --part 0/8");
    let folder = sandbox.path("exports");
    fs::create_dir(&folder).unwrap();
    let folder = folder.canonicalize().unwrap();
    let whole = sandbox.text("export job");

    // An export may end before it is seen at work, and is then tried again.
    wait_for("an export to be killed while it writes", || {
        fs::write(folder.join("boards.txt"), "earlier").unwrap();
        let export = sandbox.spawn("export job --output exports/boards.txt");
        let is_replaced = || fs::read_to_string(folder.join("boards.txt")).unwrap() != "earlier";
        wait_for("the export to open its file", || (export.has_open_file_in(&folder) || is_replaced()).then_some(()));
        export.kill();
        if is_replaced() {
            assert!(fs::read_to_string(folder.join("boards.txt")).unwrap() == whole);
            return None;
        }
        Some(())
    });
    // The whole file has a second name for an instant, before it takes its own.
    for entry in fs::read_dir(&folder).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        assert!(text == "earlier" || text == whole, "a part of the export is left");
    }
}
