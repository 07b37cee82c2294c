//! A board as TikZ, to `\input` in a paper.

use coinperm_core::Board;

use crate::picture::trajectory::State;
use crate::picture::width::Width;

/// With no width given, a cell is this wide, unless the board would then be wider than a column.
const USUAL_CELL_MILLIMETRES: f64 = 8.0;
/// These are shares of a cell's side.
const GRID_LINE_WIDTH: f64 = 0.02;
const ARROW_LINE_WIDTH: f64 = 0.06;

/// The styles are local to the picture, so several boards can share a document.
const SYMBOL_STYLES: &str = r"    symbol 0/.style={rotate=-90}, symbol 1/.style={rotate=0},
    symbol 2/.style={rotate=90},  symbol 3/.style={rotate=180},
    symbol 4/.style={rotate=-45}, symbol 5/.style={rotate=45},
    symbol 6/.style={rotate=135}, symbol 7/.style={rotate=-135},";

const COIN_STYLES: &str = r"    first coin/.style={draw=blue!75!black, fill=blue!35},
    second coin/.style={draw=red!85!black, fill=red!15},";

const DRAW_ROW: &str = r"  } {
    \foreach \digit [count=\column] in \digits {
      \draw[cell arrow, shift={(\column,-\row)}, symbol \digit] (-0.3,0) -- (0.3,0);
    }
  }";

/// A `tikzpicture` that is exactly as wide as asked, with the coins on it if they are given.
pub fn board(board: &Board, coins: Option<State>, width: Option<Width>) -> String {
    let size = board.size();
    let cell = cell_millimetres(size, width);
    let mut lines = vec![
        format!(r"% A {size} by {size} board of the Coin Permutation Game. It needs \usepackage{{tikz}}."),
        "% The cell in row r and column c has its middle at (c,-r).".to_owned(),
        r"\begin{tikzpicture}[".to_owned(),
        format!("    x={cell}mm, y={cell}mm,"),
        format!("    grid line/.style={{gray, line width={:.3}mm, line cap=rect}},", GRID_LINE_WIDTH * cell),
        format!("    cell arrow/.style={{-stealth, line width={:.3}mm}},", ARROW_LINE_WIDTH * cell),
    ];
    if coins.is_some() {
        lines.push(COIN_STYLES.to_owned());
    }
    lines.push(SYMBOL_STYLES.to_owned());
    lines.push("  ]".to_owned());
    lines.extend(draw_grid(size));
    if let Some(coins) = coins {
        lines.extend(draw_coins(coins, size));
    }
    lines.extend(draw_arrows(board));
    // The comment sign keeps the end of the line from becoming a space after the picture.
    lines.push(r"\end{tikzpicture}%".to_owned());
    lines.join("\n") + "\n"
}

/// Half of each outer line lies outside the cells. It is rounded down, so that the picture is never too wide.
fn cell_millimetres(size: usize, width: Option<Width>) -> f64 {
    let cell_for = |width: Width| width.millimetres() / (size as f64 + GRID_LINE_WIDTH);
    let cell = match width {
        Some(width) => cell_for(width),
        None => cell_for(Width::COLUMN).min(USUAL_CELL_MILLIMETRES),
    };
    (cell * 1000.0).floor() / 1000.0
}

fn draw_grid(size: usize) -> [String; 4] {
    [
        format!(r"  \foreach \edge in {{0,...,{size}}} {{"),
        format!(r"    \draw[grid line] (0.5,-\edge-0.5) -- ++({size},0);"),
        format!(r"    \draw[grid line] (\edge+0.5,-0.5) -- ++(0,-{size});"),
        "  }".to_owned(),
    ]
}

fn draw_coins(coins: State, size: usize) -> [String; 2] {
    let middle = |cell: usize| format!("({},-{})", cell % size + 1, cell / size + 1);
    let (first_shape, second_shape) = if coins.first == coins.second {
        // Coins on one cell show a half each.
        ("+(90:0.42) arc (90:270:0.42)", "+(90:0.42) arc (90:-90:0.42)")
    } else {
        ("circle (0.42)", "circle (0.42)")
    };
    [
        format!(r"  \path[first coin] {} {first_shape};", middle(coins.first)),
        format!(r"  \path[second coin] {} {second_shape};", middle(coins.second)),
    ]
}

fn draw_arrows(board: &Board) -> Vec<String> {
    let digits: Vec<String> = board.cells().map(|symbol| symbol.number().to_string()).collect();
    let rows: Vec<String> = digits.chunks(board.size()).map(|row| format!("    {{{}}}", row.join(","))).collect();
    vec![r"  \foreach \digits [count=\row] in {".to_owned(), rows.join(",\n") + "%", DRAW_ROW.to_owned()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_symbol_is_turned_the_way_that_it_moves_a_coin() {
        let all_symbols: Board = "012/345/670".parse().unwrap();
        for symbol in all_symbols.cells() {
            let (down, right) = symbol.step();
            let degrees = f64::from(-down).atan2(right.into()).to_degrees().round();
            let style = format!("symbol {}/.style={{rotate={degrees}}}", symbol.number());
            assert!(SYMBOL_STYLES.contains(&style), "{style}");
        }
    }

    #[test]
    fn the_rows_and_the_coins_can_be_read_in_the_file() {
        let tikz = board(&"013/320/003".parse().unwrap(), Some(State { first: 1, second: 6 }), None);
        assert!(tikz.contains("    {0,1,3},\n    {3,2,0},\n    {0,0,3}%\n"), "{tikz}");
        assert!(tikz.contains("[first coin] (2,-1) circle") && tikz.contains("[second coin] (1,-3) circle"), "{tikz}");
    }
}
