//! Pictures and lists that go into a paper as they are. `tests/engines/latex.sh` gives them to a real LaTeX.

use std::fs;

use serde_json::Value;

use crate::support::sandbox::Sandbox;

/// The file that `command` writes as its `--output`.
#[track_caller]
fn written(sandbox: &Sandbox, command: &str, file: &str) -> Vec<u8> {
    sandbox.text(&format!("{command} --output {file}"));
    fs::read(sandbox.path(file)).unwrap()
}

#[track_caller]
fn written_text(sandbox: &Sandbox, command: &str, file: &str) -> String {
    String::from_utf8_lossy(&written(sandbox, command, file)).into_owned()
}

/// What an SVG shows, without its description.
fn visible(svg: &str) -> &str {
    svg.split_once("</title>").unwrap().1
}

#[test]
fn every_still_is_written_as_a_pdf_of_paths_as_wide_as_asked() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 2 --mode spectrum --name job");
    for command in ["draw Cycle81", "draw Cycle81 --view graph", "draw 01/23 --view torus", "export job --histograms"] {
        let pdf = written_text(&sandbox, &format!("{command} --width 3in --no-caption"), "figure.pdf");
        assert!(pdf.starts_with("%PDF-") && pdf.contains("/MediaBox [0 0 216 "), "{command}");
        assert!(!pdf.contains("/Image") && !pdf.contains("/Font"), "{command}");
    }
    assert!(written_text(&sandbox, "maze 0 --view puzzle --width 3in", "maze.pdf").contains("/MediaBox [0 0 216 "));
    sandbox.text("table --sizes 3 --plot growth.pdf --width 3in --panel root");
    assert!(String::from_utf8_lossy(&fs::read(sandbox.path("growth.pdf")).unwrap()).contains("/MediaBox [0 0 216 "));
}

#[test]
fn a_caption_can_be_left_out() {
    let sandbox = Sandbox::new();
    let cases = [("--view graph", "81 states"), ("--view torus", "first coin"), ("--start 1,1 2,2", "first coin")];
    for (flags, words) in cases {
        let command = format!("draw Cycle81 {flags}");
        assert!(visible(&written_text(&sandbox, &command, "with.svg")).contains(words), "{flags}");
        let without = written_text(&sandbox, &format!("{command} --no-caption"), "without.svg");
        assert!(!visible(&without).contains(words), "{flags}");
    }
    assert!(!written_text(&sandbox, "draw 0 --no-caption", "graph.dot").contains("label"));

    let gif_size = |flags: &str| {
        let gif = written(&sandbox, &format!("draw 0 --width 200 {flags}"), "game.gif");
        (u16::from_le_bytes([gif[6], gif[7]]), u16::from_le_bytes([gif[8], gif[9]]))
    };
    assert_eq!(gif_size(""), (200, 216));
    assert_eq!(gif_size("--no-caption"), (200, 200));
}

#[test]
fn the_coins_start_where_they_are_put() {
    let sandbox = Sandbox::new();
    for cells in ["1,2 3,1", "'1,2 3,1'", "1,2/3,1"] {
        let tikz = written_text(&sandbox, &format!("draw Cycle81 --start {cells}"), "board.tex");
        assert!(tikz.contains("[first coin] (2,-1)") && tikz.contains("[second coin] (1,-3)"), "{tikz}");
    }
    let before_the_board = written_text(&sandbox, "draw --start=1,2/3,1 Cycle81", "board.tex");
    assert!(before_the_board.contains("[first coin] (2,-1)"));
    let torus = |flags: &str| written(&sandbox, &format!("draw Cycle81 --view torus {flags}"), "torus.svg");
    assert!(torus("") == torus("--start 1,1 3,3"));
    assert!(torus("") != torus("--start 3,3 1,1"));
    let game = |flags: &str| written(&sandbox, &format!("draw 00/00 --width 100 {flags}"), "game.gif");
    assert!(game("") != game("--start 1,2 1,2"));
}

#[test]
fn a_long_animation_is_announced_and_is_narrower_than_its_first_steps() {
    let sandbox = Sandbox::new();
    let width = || {
        let gif = fs::read(sandbox.path("game.gif")).unwrap();
        u16::from_le_bytes([gif[6], gif[7]])
    };
    let board = sandbox.text("construct --size 7");
    sandbox.run(&format!("draw {} --steps 650 -o game.gif", board.trim())).expect(0, "drawing 1,301 frames");
    assert_eq!(width(), 360);
    assert_eq!(sandbox.run("draw Cycle625 --steps 2 -o game.gif").expect_success().log, "");
    assert_eq!(width(), 600);
}

#[test]
fn a_solution_too_small_to_read_names_a_width_that_would_do() {
    let sandbox = Sandbox::new();
    let draw = |flags: &str| sandbox.run(&format!("maze EdsGame --view solution {flags}")).expect_success();
    for flags in ["-o s.pdf", "--width 8.5cm -o s.svg", "--width 14cm -o s.svg"] {
        draw(flags).expect(0, "--width 15cm would do");
    }
    for flags in ["--width 15cm -o s.svg", "-o s.svg"] {
        assert!(!draw(flags).log.contains("hard to read"), "{flags}");
    }
}

#[test]
fn histograms_in_a_tex_file_are_text_with_a_pointer_to_pdf() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 2 --mode spectrum --name job");
    sandbox.run("export job --histograms -o plot.tex").expect(0, "a .pdf is a plot");
    assert_eq!(fs::read_to_string(sandbox.path("plot.tex")).unwrap(), sandbox.text("export job --histograms"));
    assert!(!sandbox.run("export job -o boards.tex").expect(0, "no format has").log.contains(".pdf"));
}

#[test]
fn the_help_of_table_keeps_the_word_cell_for_boards() {
    let help = Sandbox::new().text("table --help");
    assert!(help.contains("each entry") && !help.contains("cell"), "{help}");
}

#[test]
fn one_panel_of_a_partial_run_is_not_final_even_without_a_caption() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --mode spectrum --part 0/2 --name job");
    let svg = written_text(&sandbox, "export job --histograms --panel longest_cycle --no-caption", "plot.svg");
    assert!(visible(&svg).contains("not final") && visible(&svg).contains("length of the longest cycle"));
    assert!(!visible(&svg).contains("number of cycles") && !visible(&svg).contains("3×3"));
}

#[test]
fn a_flag_that_cannot_be_obeyed_is_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let large_board = vec!["0".repeat(52); 52].join("/");
    let cases = [
        ("draw Cycle81 --width 8.5 -o x.pdf", "such as 8.5cm"),
        ("draw Cycle81 --width 41cm -o x.pdf", "from 2cm to 40cm"),
        ("draw Cycle81 --width 9999999 -o x.png", "from 100 to 5000"),
        ("draw Cycle81 --width 8cm -o x.gif", "in pixels"),
        ("draw Cycle81 --width 2001 -o x.gif", "at most 2000px"),
        ("draw Cycle81 --width 8cm -o x.dot", "no --width"),
        ("draw Cycle81 --view graph --start 1,1 2,2 -o x.pdf", "no --start"),
        ("draw Cycle81 --view graph -o x.tex", "must end in"),
        ("draw Cycle81 --start 0,0 2,2 -o x.pdf", "from 1 to 3"),
        ("draw Cycle81 --start 1,1 2,4 -o x.pdf", "2,4 of --start is off the board"),
        ("draw Cycle81 --start 1,1 -o x.pdf", "not two cells"),
        ("draw --start 1,1/3,3 Cycle81 -o x.pdf", "if this is the board, give it before --start"),
        ("draw Cycle81 --steps 0 -o x.gif", "from 1"),
        ("draw Cycle81 --view torus --steps 5 -o x.pdf", "--steps is for the animation"),
        (&format!("draw {large_board} -o x.tex"), "up to size 51"),
        ("export job --histograms --panel cycle_count -o x.csv", "--panel is for a plot"),
        ("export job --histograms --panel cycles -o x.pdf", "cycle_count, longest_cycle, cycle_length"),
        ("export job --width 8cm", "--width is for a picture"),
        ("maze 0 --no-caption", "give --output"),
        ("maze 0 --width 8cm -o x.dot", "no --width"),
        ("table --sizes 3 --no-caption", "give --plot"),
        ("table --sizes 3 --panel law --plot x.pdf", "needs 012"),
        ("check Cycle81 --format csv --json", "only one"),
        ("construct --size 3 --format pdf", "possible values"),
    ];
    for (command, words) in cases {
        sandbox.run(command).expect(2, words);
    }
    for extension in ["pdf", "png", "gif", "dot", "tex", "csv"] {
        assert!(!sandbox.path(&format!("x.{extension}")).exists(), "{extension}");
    }
}

#[test]
fn the_formats_of_check_and_construct_agree_with_their_usual_output() {
    let sandbox = Sandbox::new();
    for command in ["check Cycle81 EdsGame", "construct --size 5", "sample --size 3 --count 2"] {
        assert_eq!(sandbox.text(&format!("{command} --format text")), sandbox.text(command));
        let lines = sandbox.text(&format!("{command} --json"));
        assert_eq!(sandbox.text(&format!("{command} --format jsonl")), lines);
        let objects: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(sandbox.json(&format!("{command} --format json")), Value::Array(objects));
    }
    assert_eq!(sandbox.text("construct --size 3 --format wolfram"), "{\n  {{0, 0, 0}, {0, 1, 1}, {1, 2, 0}}\n}\n");
    assert_eq!(sandbox.text("construct --size 3 --format csv"), "board,size\n000/011/120,3\n");
}

#[test]
fn check_reads_its_own_table_back() {
    let sandbox = Sandbox::new();
    let table = sandbox.text("check Cycle81 EdsGame --format csv");
    fs::write(sandbox.path("checked.csv"), &table).unwrap();
    assert_eq!(sandbox.text("check --file checked.csv --format csv"), table);
}

#[test]
fn a_list_of_checks_that_a_fault_cuts_short_is_left_open() {
    let exit = Sandbox::new().run("check Cycle81 01/2 --format json").expect(2, "01/2");
    assert!(exit.output.contains("013/320/003"));
    assert!(serde_json::from_str::<Value>(&exit.output).is_err());
}
