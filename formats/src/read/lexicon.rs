//! Every kind of token and prompt, with its spellings in the systems from which people paste.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(subpattern letter = r#"[^\s,;|&=:()\[\]{}"'`$#@\\<>⎤⎥⎦⎞⎟⎠-]"#)]
#[logos(subpattern matrix = r"\{(array|[pbBvV]?(small)?matrix)\}")]
#[logos(subpattern columns = r"\{([lcr| ]|\*\{[0-9]+\}\{[lcr|]+\}|@\{\})+\}")]
pub enum Kind {
    /// Spaces, the backslash with which Mathematica breaks a long line, and the LaTeX that only sets a matrix off.
    #[regex(r"[^\S\t\n]+|\\\n|[`$]")]
    #[regex(r"\\(left|right|[bB]igg?[lr]?)[()\[\].]|\\[\[\](),;!]|\\(hline|toprule|midrule|bottomrule|centering)")]
    #[regex(r"\\q?quad|\\(tag|label)\{[A-Za-z0-9:._-]+\}")]
    #[regex(r"\\(begin|end)\{(equation|align|displaymath|center|table|tabular)\*?\}(\[[a-zH!]+\]|(?&columns))*")]
    Blank,
    /// SymPy ends each line of a matrix with a piece of a tall bracket.
    #[regex(r"([⎤⎥⎦⎞⎟⎠] *)?\n")]
    Newline,
    #[regex(r"[,\t|&]")]
    Separator,
    /// This ends a row in MATLAB, Julia, PARI and LaTeX, but is a separator in some CSV files.
    #[regex(r";|\\cr|\\\\(\[[0-9.]+[a-z]+\])?", priority = 10)]
    RowEnd,
    /// This makes a label or a key of what comes before it.
    #[regex(r"=|:|:=|->|<-|=>")]
    LabelMark,
    #[regex(r"[(\[{]|<\||\\begin(?&matrix)(?&columns)?|\\pmatrix\{")]
    Open,
    #[regex(r"[)\]}]|\|>|\\end(?&matrix)")]
    Close,
    #[regex(r#"["']"#)]
    Quote,
    #[token("#")]
    LineComment,
    /// The start of one of the [`BLOCK_COMMENTS`]. Before other text, `#=` and `%{` begin a comment of one line.
    #[regex(r"\(\*|(#=|%\{) *\n")]
    BlockComment,
    /// Any other text, operators included. After the plain words come `^v<>`, `\uparrow`, `\[UpArrow]`, `<pre>`, and
    /// R's numbers of columns and rows, `[,1]` and `[1,]`.
    #[regex(
        r"-*(?&letter)+([-'](?&letter)+)*|-+|[<>^v/]+|\\[A-Za-z]+|\\\[[A-Za-z]+\]|</?[a-z]+>|\[, ?[0-9]+\]|\[[0-9]+,\]"
    )]
    Word,
    /// A word that is one digit or arrow, or a whole number with a sign or a point.
    Cell(i32),
    /// A word of digits, arrows and slashes, such as `013` or `013/320/003`.
    Packed,
    End,
}

/// What a console or a file format puts at the start of a line.
#[derive(Logos)]
pub enum Prompt {
    /// Python, R, MATLAB and PARI; and the second line of a command or an answer in those, Sage, GAP and Mathematica.
    #[regex(r">{1,3}[ \t]|\? |\.\.\. |\.{3,4}: ")]
    Mark,
    #[regex(r"sage: |(gap|julia|octave(:[0-9]+)?)> |(\([0-9:]+\) )?gp ?> ")]
    System,
    #[regex(r"In ?\[[0-9 ]*\]:=?|Out\[[0-9]+\](//[A-Za-z]+)?[=:]|%[0-9]+ =|\[[0-9]+\] |\([0-9]+\) ")]
    Number,
    /// SymPy's tall brackets, Julia's heading, Markdown's fence, and Excel's note of its separator.
    #[regex(r"[⎡⎢⎣⎛⎜⎝]|[0-9]+×[0-9]+ (Matrix|Array)\{[A-Za-z0-9, ]+\}:|```[a-z]*|sep=[,;|\t]")]
    Decoration,
}

/// How a comment opens and closes in the Wolfram Language, Julia and MATLAB.
pub const BLOCK_COMMENTS: [(&str, &str); 3] = [("(*", "*)"), ("#=", "=#"), ("%{", "%}")];

/// In the order of the symbols that they stand for.
pub const ASCII_ARROWS: &str = "v>^<";

/// Each arrow, with its names in LaTeX and in the Wolfram Language.
pub const ARROW_NAMES: [(&str, [&str; 2]); 8] = [
    ("↓", [r"\downarrow", r"\[DownArrow]"]),
    ("→", [r"\rightarrow", r"\[RightArrow]"]),
    ("↑", [r"\uparrow", r"\[UpArrow]"]),
    ("←", [r"\leftarrow", r"\[LeftArrow]"]),
    ("↘", [r"\searrow", r"\[LowerRightArrow]"]),
    ("↗", [r"\nearrow", r"\[UpperRightArrow]"]),
    ("↖", [r"\nwarrow", r"\[UpperLeftArrow]"]),
    ("↙", [r"\swarrow", r"\[LowerLeftArrow]"]),
];
