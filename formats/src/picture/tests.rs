//! What holds for every still picture.

use coinperm_core::{Board, Histogram, Maze, Rule, notebook};
use resvg::usvg::{Group, Node, Text};

use super::*;
use crate::histograms::Histograms;
use crate::table::examples::{example, set};
use crate::table::{Count, Table};

/// Counts up to 10¹⁶, with the longest heading that a run can have.
fn histograms(is_final: bool) -> Histograms {
    let counts: Histogram = (1..=625).map(|key| (key, 10_u128.pow(16) / u128::from(key).pow(5))).collect();
    Histograms {
        subject: format!("11×11 on 01234567, template {}, simultaneous rule", ["01230123012"; 11].join("/")),
        covered_boards: 1_u32.into(),
        total_boards: 8_u32.into(),
        is_final,
        caveat: (!is_final).then_some("a sample's shares have no interval, and can be far off for rare values"),
        cycle_count: Histogram::from([(1, 5), (3, 70), (4, 1)]),
        longest_cycle: Histogram::new(),
        cycle_length: counts,
    }
}

fn options(width: &str) -> Options {
    Options { width: Some(width.parse().unwrap()), has_caption: true }
}

fn pictures(options: Options) -> Vec<Picture> {
    let board = notebook::board("EdsGame").unwrap();
    let small: Board = "01/23".parse().unwrap();
    let maze = Maze::new(&board).unwrap();
    let with_law = Table { sizes: vec![3], sets: vec![set("012")], counts: vec![Count::Exact(504_u32.into())] };
    vec![
        board::figure(&small, Some(State::opposite_corners(2)), options),
        state_graph::picture(&board, Rule::Sequential, options),
        state_graph::picture(&board, Rule::Simultaneous, options),
        torus::picture(&small, Rule::Sequential, State::opposite_corners(2), options),
        maze::picture(&maze, options),
        maze_puzzle::picture(&board, &maze, options),
        histogram::page(&histograms(false), None, options),
        growth::page(&example(), None, options).unwrap(),
        growth::page(&with_law, None, options).unwrap(),
    ]
}

fn texts(group: &Group) -> Vec<&Text> {
    let mut found = Vec::new();
    for node in group.children() {
        match node {
            Node::Group(inner) => found.extend(texts(inner)),
            Node::Text(text) => found.push(&**text),
            Node::Path(_) | Node::Image(_) => {}
        }
    }
    found
}

fn words(picture: &Picture) -> String {
    let tree = picture.outlines().unwrap();
    let lines: Vec<&str> = texts(tree.root()).iter().map(|text| text.chunks()[0].text()).collect();
    lines.join(" ")
}

#[test]
fn on_paper_every_word_is_inside_its_picture_and_can_be_read() {
    for (width, points_across) in [("6cm", 170.0), ("8.5cm", 241.0), ("17cm", 482.0)] {
        for picture in pictures(options(width)) {
            let tree = picture.outlines().unwrap();
            let size = tree.size();
            for text in texts(tree.root()) {
                let line = &text.chunks()[0];
                let bounds = text.flattened().bounding_box().unwrap().transform(text.abs_transform()).unwrap();
                let is_inside = bounds.left().min(bounds.top()) >= 0.0
                    && bounds.right() <= size.width()
                    && bounds.bottom() <= size.height();
                assert!(is_inside, "{} at {width}", line.text());

                let units = line.spans()[0].font_size().get() * text.abs_transform().get_scale().0;
                let points = units * points_across / size.width();
                assert!((7.0..=16.5).contains(&points), "{} has {points} points at {width}", line.text());
            }
        }
    }
}

#[test]
fn a_warning_stays_when_the_caption_goes() {
    let bare = Options { width: None, has_caption: false };
    let partial = words(&histogram::page(&histograms(false), Some("cycle_count"), bare));
    assert!(partial.starts_with("not final: 12.5% of the space a sample's shares have no interval"), "{partial}");
    let complete = words(&histogram::page(&histograms(true), Some("cycle_count"), bare));
    assert!(!complete.contains("final") && !complete.contains("11×11"), "{complete}");
    let growth = words(&growth::page(&example(), Some("count"), bare).unwrap());
    assert!(growth.contains("not to be trusted") && !growth.contains("perfect"), "{growth}");
    let puzzle = |board: Board| words(&maze_puzzle::picture(&board, &Maze::new(&board).unwrap(), bare));
    assert_eq!(puzzle("000/000/000".parse().unwrap()), "This maze has no solution.");
    assert_eq!(puzzle(notebook::board("EdsGame").unwrap()), "");
}

#[test]
fn a_small_maze_is_centred_and_not_blown_up() {
    let maze = Maze::new(&"0".parse().unwrap()).unwrap();
    let picture = maze::picture(&maze, Options { width: None, has_caption: false });
    assert!(picture.size().y() < picture.size().x() / 4.0);
    let tree = picture.outlines().unwrap();
    let dot = tree.root().children().last().unwrap().abs_bounding_box().unwrap();
    assert!((dot.left() + dot.right() - tree.size().width()).abs() < 1.0, "{dot:?}");
}

#[test]
fn a_histogram_names_both_axes_and_the_parities_that_it_has() {
    let mut histograms = histograms(true);
    let words_of = |histograms: &Histograms| words(&histogram::page(histograms, Some("cycle_count"), options("9cm")));
    let both = words_of(&histograms);
    assert!(["boards", "number of cycles", "even odd"].iter().all(|label| both.contains(label)), "{both}");
    histograms.cycle_count.remove(&4);
    assert!(words_of(&histograms).contains("all odd"));
}

#[test]
fn each_format_has_the_width_that_was_asked_for() {
    let board = notebook::board("Cycle81").unwrap();
    let encode = |width: &str, format| board::figure(&board, None, options(width)).encode(format).unwrap();
    let as_text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    assert!(as_text(encode("2in", ImageFormat::Svg)).contains(r#"width="50.8mm" height="50.8mm""#));
    assert!(as_text(encode("333px", ImageFormat::Svg)).contains(r#"width="333" height="333""#));
    assert!(as_text(encode("2in", ImageFormat::Pdf)).contains("/MediaBox [0 0 144 144]"));
    for (width, pixels, pixels_per_metre) in [("2in", 600, Some(11_812)), ("333px", 333, None)] {
        let bytes = std::io::Cursor::new(encode(width, ImageFormat::Png));
        let reader = png::Decoder::new(bytes).read_info().unwrap();
        assert_eq!(reader.info().size(), (pixels, pixels));
        assert_eq!(reader.info().pixel_dims.map(|density| density.xppu), pixels_per_metre);
    }
}
