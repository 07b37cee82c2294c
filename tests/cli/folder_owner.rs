//! A folder's owner: that there is one, that it keeps to its own files, and what does not stop it.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use coinperm_proto::internal::v1::LeaseResult;
use rusqlite::Connection;

use crate::support::fake_worker::{FakeWorker, honest_result};
use crate::support::files::{edit_ledger, run_names};
use crate::support::sandbox::Sandbox;

#[test]
fn removing_the_lock_admits_no_second_owner() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit --size 3 --name job {}", coordinator.flag));
    // This is all that the first release looks at.
    assert!(File::open(sandbox.path("s/lock")).unwrap().try_lock().is_err());

    for command in ["search --size 2", "coordinator --listen 127.0.0.1:0"] {
        fs::remove_file(sandbox.path("s/lock")).unwrap();
        sandbox.run(&format!("{command} --state s")).expect(1, "another coinperm process");
    }
    assert_eq!(sandbox.json("pause job --state s")["status"], "paused");
    coordinator.process.signal("TERM");
    coordinator.process.wait().expect_success();
}

#[test]
fn a_coordinator_stops_when_its_ledger_is_deleted_moved_or_replaced() {
    let mishaps = [
        "rm -r s || rm -r s",
        "mv s moved",
        "rm s/ledger.sqlite",
        "rm s/ledger.sqlite-wal",
        "rm s/ledger.sqlite-shm",
        "cp other/ledger.sqlite draft && mv draft s/ledger.sqlite",
        "cp other/ledger.sqlite s/ledger.sqlite",
    ];
    for mishap in mishaps {
        let sandbox = Sandbox::new();
        sandbox.text("search --size 2 --name other --state other");
        let coordinator = sandbox.start_coordinator("--state s");
        sandbox.text(&format!("submit --size 3 --name job {}", coordinator.flag));
        sandbox.shell(mishap).wait().expect_success();

        let exit = coordinator.process.wait().expect(1, "was deleted, moved or replaced");
        assert!(!exit.log.contains("is stored"), "{exit:?}");
        if mishap.starts_with("cp") {
            assert_eq!(run_names(&sandbox, "s"), ["other"], "{mishap}");
        } else if mishap.starts_with("mv") {
            assert_eq!(run_names(&sandbox, "moved"), ["job"]);
        }
    }
}

#[test]
fn no_request_is_written_beside_an_owner_whose_shm_is_deleted() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit --size 3 --name job {}", coordinator.flag));
    coordinator.process.signal("STOP");
    fs::remove_file(sandbox.path("s/ledger.sqlite-shm")).unwrap();
    sandbox.run("pause job --state s").expect(1, "was deleted, moved or replaced");
    assert!(!sandbox.path("s/ledger.sqlite-shm").exists());

    coordinator.process.signal("CONT");
    coordinator.process.wait().expect(1, "was deleted, moved or replaced");
    assert_eq!(run_names(&sandbox, "s"), ["job"]);
}

#[test]
fn a_coordinator_stops_when_a_backup_from_before_a_checkpoint_is_copied_over_its_ledger() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 2 --name old --state s");
    fs::copy(sandbox.path("s/ledger.sqlite"), sandbox.path("backup")).unwrap();
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit --size 3 --name first {}", coordinator.flag));
    // While this snapshot lasts the log is not begun again, so it still has the backup's mark.
    let reader = Connection::open(sandbox.path("s/ledger.sqlite")).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM runs").unwrap();
    edit_ledger(&sandbox, "s", "PRAGMA wal_checkpoint(PASSIVE)");
    sandbox.text(&format!("submit --size 3 --name second {}", coordinator.flag));

    // The file is never seen cut short, which would be enough to stop its owner.
    sandbox.shell("dd if=backup of=s/ledger.sqlite bs=1048576 conv=notrunc").wait().expect_success();
    coordinator.process.wait().expect(1, "was deleted, moved or replaced");
}

#[test]
fn sigterm_ends_an_owner_that_is_waiting_to_open_its_ledger() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 2 --state s");
    let shell = Connection::open(sandbox.path("s/ledger.sqlite")).unwrap();
    shell.execute_batch("BEGIN IMMEDIATE").unwrap();
    for command in ["search --size 3", "coordinator --listen 127.0.0.1:0"] {
        let owner = sandbox.spawn(&format!("{command} --state s"));
        owner.wait_for_log("another process is writing");
        owner.signal("TERM");
        assert_eq!(owner.wait().code, None, "{command}");
    }
}

#[test]
fn a_coordinator_goes_on_when_its_ledger_is_touched_or_checkpointed() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit --size 3 --name first {}", coordinator.flag));
    File::open(sandbox.path("s/ledger.sqlite")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    sandbox.text(&format!("submit --size 3 --name second {}", coordinator.flag));
    edit_ledger(&sandbox, "s", "PRAGMA wal_checkpoint(TRUNCATE)");
    sandbox.text(&format!("submit --size 3 --name third {}", coordinator.flag));
    assert_eq!(run_names(&sandbox, "s"), ["first", "second", "third"]);
}

#[test]
fn a_coordinator_waits_for_another_process_that_is_writing() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit --size 3 --name first {}", coordinator.flag));
    let shell = Connection::open(sandbox.path("s/ledger.sqlite")).unwrap();
    shell.execute_batch("BEGIN IMMEDIATE").unwrap();

    let submit = sandbox.spawn(&format!("submit --size 3 --name second {}", coordinator.flag));
    coordinator.process.wait_for_log("another process is writing");
    // This gives up after as long a wait as any command has, and the coordinator has waited longer.
    let refused = sandbox.run("pause first --state s").expect(1, "another process is holding the ledger's write lock");
    assert!(!refused.log.contains("disk"), "{refused:?}");
    drop(shell);
    coordinator.process.wait_for_log("the ledger is free");
    submit.wait();
    sandbox.wait_for_status("second --state s", |_| true);
}

#[test]
fn a_lack_of_descriptors_is_named() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 2 --name job --state s");
    let mut refusals = 0;
    for limit in 4..40 {
        let exit = sandbox.shell(&format!("ulimit -n {limit}; exec \"$COINPERM\" pause job --state s")).wait();
        assert!(!exit.log.contains("disk") && !exit.log.contains("damaged"), "{exit:?}");
        if exit.log.contains("cannot open the ledger: too many files are open; raise the limit") {
            refusals += 1;
        }
        if exit.code == Some(0) {
            break;
        }
    }
    assert!(refusals > 0);
    assert_eq!(sandbox.json("status job --state s")["status"], "complete");
}

const NOTES: &str = "my own notes\n";

#[track_caller]
fn assert_has_notes(path: &Path) {
    assert_eq!(fs::read_to_string(path).unwrap(), NOTES, "{}", path.display());
}

#[test]
fn a_search_leaves_a_users_own_files_alone() {
    let names = ["activity", "activity.new", "ledger.new", "lock", "join", "token", "worker-token", "tls-cert.pem"];
    let sandbox = Sandbox::new();
    for name in names {
        fs::write(sandbox.path(name), NOTES).unwrap();
    }
    let search = sandbox.start_search("--size 7 --name job --threads 1 --state .");
    sandbox.wait_for_status("job --state .", |report| report["status"] == "running");
    search.signal("TERM");
    search.wait();
    for name in names {
        assert_has_notes(&sandbox.path(name));
    }
}

#[test]
fn a_coordinator_refuses_to_replace_a_users_own_file() {
    for name in ["join", "worker-token", "tls-cert.pem", "tls-key.pem", "ledger.sqlite"] {
        let sandbox = Sandbox::new();
        fs::write(sandbox.path(name), NOTES).unwrap();
        let exit = sandbox.run("coordinator --listen 127.0.0.1:0 --tls --state .");
        let is_only_read = name == "tls-key.pem" || name == "ledger.sqlite";
        exit.expect(1, if is_only_read { "error" } else { "is not a file of coinperm's" });
        assert_has_notes(&sandbox.path(name));
    }
}

#[test]
fn a_coordinator_replaces_the_files_that_it_wrote() {
    let sandbox = Sandbox::new();
    sandbox.start_coordinator("--tls --state s").process.kill();
    let first_join = fs::read(sandbox.path("s/join")).unwrap();
    fs::remove_file(sandbox.path("s/tls-key.pem")).unwrap();
    let _coordinator = sandbox.start_coordinator("--tls --state s");
    assert_ne!(fs::read(sandbox.path("s/join")).unwrap(), first_join);
}

#[test]
fn a_failed_merge_leaves_a_users_own_lock() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name job --state source");
    edit_ledger(&sandbox, "source", "UPDATE results SET checksum = 0");
    fs::write(sandbox.path("lock"), NOTES).unwrap();
    sandbox.run("merge source --state .").expect(1, "damaged");
    assert_has_notes(&sandbox.path("lock"));
    assert!(!sandbox.path("ledger.sqlite").exists());
}

#[test]
fn a_damaged_run_is_refused_by_name_and_the_others_are_served() {
    let edits = [
        "UPDATE runs SET checksum = 0 WHERE name = 'bad'",
        "UPDATE stretches SET checksum = 0 WHERE run = 2",
        "DELETE FROM stretches WHERE run = 2",
    ];
    for sql in edits {
        let sandbox = Sandbox::new();
        sandbox.text("search --size 3 --name good --part 0/2 --state s");
        sandbox.text("search --size 3 --name bad --part 0/2 --state s");
        edit_ledger(&sandbox, "s", sql);

        sandbox.run("search --size 3 --name bad --state s").expect(1, "the run bad is damaged");
        assert_eq!(sandbox.json("search --size 3 --name good --state s")["perfect"], "10944");

        let coordinator = sandbox.start_coordinator("--state s");
        let flag = &coordinator.flag;
        sandbox.run(&format!("submit --size 2 --name bad {flag}")).expect(1, "the run bad is damaged");
        sandbox.text(&format!("submit --size 3 --name new {flag}"));
        sandbox.text(&format!("worker {flag} --exit-when-idle --threads 1"));
        assert_eq!(sandbox.json("verify new --sample 0 --state s")["ok"], true);

        sandbox.text(&format!("delete bad --yes {flag}"));
        sandbox.text(&format!("submit --size 2 --name bad {flag}"));
    }
}

#[test]
fn a_new_run_does_not_inherit_the_results_of_one_whose_row_is_lost() {
    for sql in ["DELETE FROM runs", "UPDATE runs SET name = CAST(x'ff' AS TEXT)"] {
        let sandbox = Sandbox::new();
        sandbox.text("search --size 3 --symbols 012 --name lost --state s");
        edit_ledger(&sandbox, "s", sql);
        assert_eq!(sandbox.json("search --size 3 --name new --state s")["perfect"], "10944");
        assert_eq!(sandbox.json("verify new --sample 0 --state s")["ok"], true);
    }
}

#[test]
fn damage_that_is_met_later_stops_only_its_own_run() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name bad --state s");
    edit_ledger(&sandbox, "s", "UPDATE results SET checksum = 0");
    let coordinator = sandbox.start_coordinator("--state s");
    let flag = &coordinator.flag;
    sandbox.run(&format!("submit --size 3 --name bad --audit 1 {flag}")).expect(1, "the run bad is damaged");
    sandbox.run("status bad --state s").expect(1, "damaged");

    sandbox.text(&format!("submit --size 3 --name good {flag}"));
    sandbox.text(&format!("worker {flag} --exit-when-idle --threads 1"));
    assert_eq!(sandbox.json("status good --state s")["perfect"], "10944");
}

#[test]
fn shutting_a_worker_out_is_not_stopped_by_a_damaged_run_nor_leaves_its_results_counted_there() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name bad --keep 0 --part 0/2 --audit 0 --id faulty --state s");
    sandbox.text("search --size 3 --name bad --keep 0 --audit 0 --id sound --state s");
    edit_ledger(&sandbox, "s", "UPDATE results SET checksum = 0 WHERE worker = 'sound'");
    assert_eq!(sandbox.run("status bad --state s --json").code, Some(0));
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit --size 3 --no-symmetry --name good {}", coordinator.flag));

    let faulty = FakeWorker::new(&coordinator.address, "faulty");
    let without_boards = LeaseResult { boards: Default::default(), ..honest_result(&faulty.lease()) };
    let refusal = faulty.hand_in(vec![without_boards]).unwrap_err();
    assert!(refusal.message().contains("shut out"), "{refusal}");

    sandbox.run("status bad --state s").expect(1, "damaged");
    sandbox.text(&format!("worker {} --exit-when-idle --threads 1", coordinator.flag));
    assert_eq!(sandbox.json("status good --state s")["perfect"], "10944");
}
