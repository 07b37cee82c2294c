//! The commands that take or give single boards.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn check_gives_the_documented_line() {
    let checked = Sandbox::new().json("check '{{0,1,3},{3,2,0},{0,0,3}}'");
    let expected = json!({
        "board": "013/320/003", "size": 3, "rule": "sequential", "cycles": [81], "perfect": true,
        "canonical": checked["canonical"], "orbit": 144,
    });
    assert_eq!(checked, expected);
}

#[test]
fn check_reads_every_export_in_order() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --no-symmetry --keep all --name job");
    let boards = sandbox.text("export job");
    assert_eq!(boards.lines().count(), 10_944);
    for format in ["text", "jsonl", "csv", "wolfram"] {
        let piped =
            sandbox.shell(&format!("$COINPERM export job --format {format} | $COINPERM check --file - --json")).wait();
        let answers: Vec<Value> = piped.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(answers.iter().map(|answer| answer["board"].as_str().unwrap()).eq(boards.lines()), "{format}");
        assert!(answers.iter().all(|answer| answer["perfect"] == true));
    }
}

#[test]
fn construct_prints_just_a_board_or_the_reason_for_none() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("construct --size 3").expect(0, "confirmed by a walk").output, "000/011/120\n");
    assert_eq!(
        sandbox.json(&format!("check {}", sandbox.text("construct --size 15").trim()))["cycles"],
        json!([50_625])
    );
    assert_eq!(sandbox.run("construct --size 1001").expect(0, "not walked").output.len(), 1001 * 1002);
    assert_eq!(sandbox.run("construct --size 6").expect(1, "even").output, "");
}

#[test]
fn the_maze_has_its_known_solution() {
    let sandbox = Sandbox::new();
    let mut maze = sandbox.json("maze EdsGame --output maze.dot");
    let path = maze["path"].take();
    assert_eq!(
        maze,
        json!({"states": 224, "moves": 323, "dead_ends": 12, "shortest": 94, "solutions": "1", "path": null})
    );
    assert_eq!([&path[0], &path[94], &path[95]], [&json!([[3, 3], [3, 3]]), &path[0], &Value::Null]);
    let dot = fs::read_to_string(sandbox.path("maze.dot")).unwrap();
    assert_eq!((dot.matches("->").count(), dot.matches("color=red").count()), (323, 94));
    assert_eq!(sandbox.json("maze 0")["shortest"], Value::Null);
}

#[test]
fn every_view_is_written_in_each_of_its_formats() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 2 --mode spectrum --name job");
    let stills = [
        "draw Cycle81 --view board",
        "draw 0 --view graph",
        "draw 01/23 --view torus --rule simultaneous",
        "maze 0",
        "export job --histograms",
    ];
    let stills =
        stills.into_iter().flat_map(|command| [(command, "a.svg", &b"<svg"[..]), (command, "a.PNG", b"\x89PNG")]);
    for (command, file, signature) in
        stills.chain([("draw 0", "a.gif", &b"GIF89a"[..]), ("draw Cycle625", "a.dot", b"digraph")])
    {
        sandbox.text(&format!("{command} --output {file}"));
        assert!(fs::read(sandbox.path(file)).unwrap().starts_with(signature), "{command} to {file}");
    }
    assert_eq!(fs::read_to_string(sandbox.path("a.dot")).unwrap().matches("->").count(), 625);
}
