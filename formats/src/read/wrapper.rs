//! The functions that may stand around a list, as in `np.array(…)` or `MatrixForm[…]`.

/// Functions that leave the cells as they are. Any other might move them, and nothing is evaluated here.
const WRAPPERS: [&str; 22] = [
    // Python, NumPy, pandas and PyTorch
    "array",
    "asarray",
    "matrix",
    "tensor",
    "dataframe",
    "list",
    "tuple",
    "tolist",
    "reshape",
    "astype",
    "print",
    "int",
    "uint",
    "float",
    // Wolfram
    "matrixform",
    "tableform",
    "inputform",
    "grid",
    "partition",
    // The notebook's rules from symbols to steps
    "onebit",
    "twobit",
    "threebit",
];

/// Whether `name` is a wrapper, with any module or operator before it and any bit width after it: `np.int8`, `//Grid`.
pub fn is_wrapper(name: &str) -> bool {
    let unqualified = name.rsplit(['.', '/']).next().unwrap_or_default();
    let bare = unqualified.trim_end_matches(|character: char| character.is_ascii_digit());
    bare.is_empty() || WRAPPERS.iter().any(|wrapper| wrapper.eq_ignore_ascii_case(bare))
}
