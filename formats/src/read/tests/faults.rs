//! Input that must be refused, with its cause and place.

use super::{FIRST, assert_all_read_as, boards};
use crate::read::limits::MAX_SIZE;
use crate::read::{Fault, Found, ReadError, read_boards};

#[test]
fn faults_are_named_and_placed() {
    let nine_by_nine = "013320003\n".repeat(9);
    let cases = [
        ("013/32/003", "line 1, column 5: this row has 2 cells"),
        ("013/320/03,3", "line 1, column 9: this row has 2 cells"),
        ("013/380/003", "line 1, column 6: `8` is not a symbol"),
        ("013/320/003\n013/32O/003", "line 2, column 7: `O` is not a symbol"),
        ("013/3../...", "line 1, column 6: `.` is not a symbol"),
        ("Cycle81\nCycle626", "line 2, column 1: `Cycle626` is not a symbol"),
        ("Cycle626", "line 1, column 1: there is text but no board"),
        ("0 1\n3 2 0\n0 0 3", "line 1, column 1: this row has 2 cells"),
        ("0,1,3\r\n3,,0\r\n0,0,3", "line 2, column 1: this row has 2 cells"),
        ("0,x,3\n3,2,0\n0,0,3", "line 1, column 3: `x` is not a symbol"),
        ("0 1 3\n3 12 0\n0 0 3", "line 2, column 3: `12` is not a symbol"),
        ("0 1 3\n3 2.5 0\n0 0 3", "line 2, column 3: `2.5` is not a symbol"),
        ("0 1 3\n3 2 0", "line 1, column 1: a board is square"),
        ("0 1 2 3\n1 1 1 1\n2 2 2 2", "line 1, column 1: a board is square"),
        ("0 1 3\n3 2 0\n\n2 3 3\n0 3 0\n1 3 0\n0 0 0", "line 5, column 1: this is a row too many"),
        ("3\n013\n320\n003", "line 1, column 1: this row has 1 cell"),
        (&nine_by_nine, "line 1, column 1: each line from here could be a 3×3 board"),
        ("{{{1,0},{0,1}},{{1,0},{0,1}}}", "line 1, column 2: this could be two 2×2 boards"),
        ("{{0,1,3},\n {3,2},\n {0,0,3}}", "line 2, column 2: this row has 2 cells"),
        ("{{0,1,3},{3,2,0},{0,0,3}", "line 1, column 1: this `{` is never closed"),
        ("[[0,1],[2,3}]", "line 1, column 12: `}` does not match"),
        ("[[0, 1, ..., 3]]", "line 1, column 9: `...` stands for cells"),
        ("{{{0,0}}}", "line 1, column 4: this is not a step"),
        ("Transpose[{{0,1},{2,3}}]", "line 1, column 1: `Transpose` is not evaluated"),
        ("np.array([[0,1],[2,3]]).T", "line 1, column 24: `.T` is not evaluated"),
        ("{{0,1},{2,3}} // Reverse", "line 1, column 18: `Reverse` is not evaluated"),
        ("{\"size\": 3}", "line 1, column 1: this object holds no board"),
        ("board,size\n,3", "line 2, column 1: this line has no board"),
        ("matrix(2, 8, [0,1,3,3,2,0,0,0,3,0,0,0,0,0,0,0])", "line 1, column 11: this gives the size 8"),
        ("[0 1 3 3 2 0 0 0\n 3 0 0 0 0 0 0 0]", "line 1, column 2: a board is square"),
        ("Columns 1 through 2\n0 1\n2 3\n0 1\n2 3", "line 1, column 1: this matrix was printed a few columns"),
        ("[0 1 3] [2 3 3]\n[3 2 0] [0 3 0]\n[0 0 3] [1 3 0]", "line 1, column 1: these rows could be of boards"),
        ("013 233\n320 030\n003 130", "line 1, column 1: these rows could be of boards"),
        ("0013 1313\n2100 1313\n2100 1313\n3100 1313", "line 1, column 1: each line from here could be a 2×2"),
        ("0013\n2100\n2100", "line 1, column 1: each line from here could be a 2×2"),
        ("(0, 1) -> 1,\n(1, 0) -> 3,", "line 1, column 1: this looks like an entry of a sparse matrix"),
        ("C =\n0\n3\n0\n1\n2\n0\n3\n0\n3", "line 2, column 1: this column could be one board"),
        (&"0\n".repeat(33 * 33), "line 1, column 1: this column could be one board"),
        ("  (2, 1) -> 3\n  (3, 1) -> 1", "line 1, column 3: this looks like an entry of a sparse matrix"),
        ("  (0, 1)\t1\n  (0, 2)\t3", "line 1, column 3: this looks like an entry of a sparse matrix"),
        ("%{\n013/320/003", "line 1, column 1: this comment is never closed with `%}`"),
        ("(* open", "line 1, column 1: this comment is never closed"),
        ("PK\x03\x04", "line 1, column 3: this is not a text file"),
    ];
    let mut mishandled = Vec::new();
    for (text, message_start) in cases {
        match boards(text.as_bytes()) {
            Err(error) if error.to_string().starts_with(message_start) => {}
            Err(error) => mishandled.push(format!("{text:?} gives {error}, and not {message_start}")),
            Ok(read) => mishandled.push(format!("{text:?} is read as {read:?}")),
        }
    }
    assert!(mishandled.is_empty(), "{}", mishandled.join("\n"));
}

#[test]
fn an_operator_is_refused_before_its_board_is_passed_on() {
    let templates = [
        "Transpose@B",
        "Reverse /@ B",
        "Transpose [B]",
        "Map[Reverse, B]",
        "Map[Reverse,\n B\n]",
        "Mod[B + 1, 4]",
        "B // Transpose",
        "B /. {0 -> 1}",
        "B[[2]]",
        "B . B",
        "Bᵀ",
        "-B",
        "3 - B",
        "2B",
        "B + 1",
        "B % 2",
        "B'",
        "B.'",
        "B~",
        "B^T",
        "B[::-1]",
        "np.array(B).T.tolist()",
        "np.rot90(B)",
        "[np.array(B).T]",
        "matrix(GF(2), B)",
        "matrix(B, 3, byrow = TRUE)",
        "flipud ([0 1 3; 3 2 0; 0 0 3])",
        "np.array([0,1,3,3,2,0,0,0,3]).reshape(3, 3, order='F')",
        "reshape([0 1 3 3 2 0 0 0 3], 3, 3)",
        "matrix(c(0,1,3,3,2,0,0,0,3))",
        "cbind(c(0,1,3), c(3,2,0), c(0,0,3))",
        "Partition[{0,1,3,3,2,0,0,0,3}, 3, 1]",
        "[[0,1,3] [3,2,0] [0,0,3]]",
        "[[0 1 3]' [3 2 0]' [0 0 3]']",
        r"\begin{pmatrix}0&1&3\\3&2&0\\0&0&3\end{pmatrix}^{\top}",
        "3-np.array(B)",
        "~np.array(B)",
        "np.array(B, dtype=bool)",
        "np.array(B) & 1",
        "B |> t()",
        "B == 3",
        "B mod 2",
        "2 B",
        r"\frac{1}{2}\begin{pmatrix}0&1&3\\3&2&0\\0&0&3\end{pmatrix}",
        "TableForm[B, TableDirections -> Row]",
        "ArrayReshape[B, {9, 9}]",
        "Base.reshape([0,1,3,3,2,0,0,0,3], 3, 3)",
        "[0 1 3; 0:2; 3 2 0; 1 1 1]",
        "2 * 013/320/003",
        "Transpose[Cycle81]",
        "Transpose@013/320/003",
        "013/320/003 // Transpose",
        "013/320/003'",
    ];
    for template in templates {
        let text = template.replace('B', "{{0,1,3},{3,2,0},{0,0,3}}");
        let outcome = read_boards::<ReadError>(text.as_bytes(), MAX_SIZE, |found| {
            assert!(!matches!(found, Found::Board(_)), "{text:?} is read as {found:?}");
            Ok(())
        });
        assert!(outcome.is_err(), "{text:?}");
    }
    for template in ["Transpose@\nB", "B\n// Transpose", "B\n.T", "B\n\\right)^T", "B\n* 2"] {
        let text = template.replace('B', "{{0,1,3},{3,2,0},{0,0,3}}");
        assert!(boards(text.as_bytes()).is_err(), "{text:?}");
    }
}

#[test]
fn a_stray_number_is_no_board_among_matrices() {
    let texts = [
        "In[1]:= b = {{0,1,3},{3,2,0},{0,0,3}};\nIn[2]:= Length[b]\nOut[2]= 3",
        "[[1]]\n     [,1] [,2] [,3]\n[1,] 0 1 3\n[2,] 3 2 0\n[3,] 0 0 3",
        "[[1]]\n[1] \"013/320/003\"",
        "(1)\n[0 1 3; 3 2 0; 0 0 3]",
        "2026\n\n0 1 3\n3 2 0\n0 0 3",
        "013/320/003\ncycles: {1,1,2,5}",
        r#"{"board": "013/320/003", "coins": [[0,0],[2,2]]}"#,
    ];
    for text in texts {
        assert!(
            matches!(boards(text.as_bytes()), Err(ReadError::Malformed { fault: Fault::StrayNumbers, .. })),
            "{text}"
        );
    }
    let lists = [
        "1\n01/23\n013/320/003",
        "1\n0123\n013320003",
        "{{{1}}, {{0,1},{2,3}}, {{0,1,3},{3,2,0},{0,0,3}}}",
        r#"[{"board": "1"}, {"board": "01/23"}, {"board": "013/320/003"}]"#,
        "board,size\n1,1\n01/23,2\n013/320/003,3",
    ];
    assert_all_read_as(&lists, &["1", "01/23", FIRST]);
}
