//! Bad input gets a message that says what to do.

use std::net::TcpListener;

use crate::sandbox::Sandbox;

#[test]
fn bad_flags_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (arguments, words) in [
        ("search", "give --size"),
        ("search --size 0", "from 1 to 11"),
        ("search --size 12", "from 1 to 11"),
        ("search --size 3 --symbols 018", "'8' is not a symbol"),
        ("search --template 01./../...", "row 2 has 2 cells"),
        ("search --size 5 --template 01./.../...", "leave the size out"),
        ("search --size 3 --name ../x", "letters, digits"),
        ("search --size 3 --spectra", "--mode spectrum"),
        ("search --size 3 --part 2/2", "from 0 to N−1"),
        ("search --size 3 --part half", "like 0/4"),
        ("search --size 3 --stop-after 2000", "from 1 to --keep"),
        ("search --size 3 --audit NaN", "from 0 to 1"),
        ("search --size 3 --time-limit soon", "like 90s"),
        ("search --size 3 --kernel quantum", "this CPU runs"),
        ("search --size 3 --threads 0", "1..=1024"),
        ("search --size 3 --id 'a b'", "--id"),
        ("search --size 3 --listen nowhere", "like 127.0.0.1:7625"),
        ("submit --size 3", "--coordinator"),
        ("status", "not a state folder"),
        ("construct --size 1003", "from 1 to 1001"),
        ("draw Cycle81 --view play --output x.png", ".gif"),
        ("draw Cycle81 --output absent/x.svg", "cannot write absent/x.svg"),
        ("maze 01/23", "odd size"),
        ("check 01/2", "line 1"),
    ] {
        assert_eq!(sandbox.run(arguments).expect(2, words).output, "");
    }
    assert!(!sandbox.path("coinperm-state").exists());
}

#[test]
fn trouble_outside_is_named() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("file"), "").unwrap();
    sandbox.run("search --size 3 --state file/state").expect(1, "use another --state");

    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = busy.local_addr().unwrap();
    sandbox.run(&format!("coordinator --listen {address}")).expect(1, "give another --listen");
    sandbox.run(&format!("search --size 3 --http {address}")).expect(1, "give another --http");

    let (coordinator, address) = sandbox.coordinator("");
    sandbox.run(&format!("status absent --coordinator {address}")).expect(2, "no run named");
    drop(coordinator);
    for command in ["submit --size 3", "status", "worker --patience 0s"] {
        sandbox
            .run(&format!("{command} --coordinator {address}"))
            .expect(1, "check that `coinperm coordinator` runs there");
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_no_colour_reaches_a_file() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --symbols 01234 --no-symmetry --keep all --name job");
    let ending = sandbox.shell("{ $COINPERM export job; echo \"exit $?\" >&2; } | head -1").wait();
    assert_eq!((ending.output.lines().count(), ending.log.as_str()), (1, "exit 0\n"));
    assert!(!sandbox.run("search --size 3").log.contains('\u{1b}'));
}

#[test]
fn completions_name_the_commands() {
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| Sandbox::new().text(&format!("completions {shell}")).contains("reproduce"))
    );
}
