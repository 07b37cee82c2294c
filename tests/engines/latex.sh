#!/bin/bash
# A paper in two columns takes our TikZ, PDF, PNG and table, with no error or warning, and each is as wide as asked.
# With an argument, the paper is copied to that full path.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages texlive-latex-base texlive-pictures poppler-utils qpdf
build

# run ARGUMENT... keeps the program's remarks for a failure.
run() { "$coinperm" "$@" >/dev/null 2>>coinperm.log; }

# compile NAME typesets NAME.tex.
compile() { pdflatex -interaction=nonstopmode -halt-on-error "$1.tex" >/dev/null; }

# paper NAME writes NAME.tex around standard input. \figureof{WIDTH}{...} is an error unless its figure is that wide.
paper() {
    cat >"$1.tex" <<'TEX'
\documentclass[twocolumn]{article}
\usepackage{tikz}
\setlength{\columnsep}{6mm}
\setlength{\textwidth}{176mm}
\setlength{\oddsidemargin}{-6mm}
\setlength{\parindent}{0pt}
\raggedbottom
\newcommand{\figureof}[2]{\sbox0{#2}%
  \ifdim\wd0>\dimexpr#1+0.01pt\relax\errmessage{A figure of \the\wd0\space is wider than #1}\fi
  \ifdim\wd0<\dimexpr#1-0.5pt\relax\errmessage{A figure of \the\wd0\space is narrower than #1}\fi
  \usebox0\par\medskip}
\begin{document}
TEX
    cat >>"$1.tex"
    printf '%s\n' '\end{document}' >>"$1.tex"
}

run draw Cycle625 --width 8.5cm --output board.tex
run draw 012/345/670 --start 1,2 3,1 --width 100pt --output coins.tex
run draw 0 --start 1,1 1,1 --width 2cm --output one.tex
run draw "$("$coinperm" construct --size 51 --no-confirm 2>>coinperm.log)" --width 85mm --output largest.tex
run draw Cycle625 --start 1,1 5,5 --width 2in --output board.pdf
run draw EdsGame --view graph --width 8.5cm --output graph.pdf
run draw EdsGame --view graph --rule simultaneous --width 8.5cm --no-caption --output trees.pdf
run draw Cycle81 --view torus --width 240pt --output torus.pdf
run draw Cycle81 --width 3cm --output small.png
run maze EdsGame --view puzzle --output puzzle.pdf
run export 5x5-012-spectrum --state "$root/results/5x5-012-spectrum.coinperm" --histograms --width 8.5cm \
    --output histograms.pdf
run table --sizes 3,4,7 --symbols 012 --time-limit 10m --precision 5% --output table.tex \
    --plot growth.pdf --width 8.5cm --panel count
grep -q approx table.tex || fail "the table has no estimate"

for pdf in *.pdf; do
    qpdf --check "$pdf" >qpdf.log || fail "qpdf finds a fault in $pdf"
    pdftoppm -r 30 -gray "$pdf" page 2>poppler.log
    [[ ! -s poppler.log ]] || fail "Poppler finds a fault in $pdf"
    # Each list has two lines of headings.
    listed=$({ pdffonts "$pdf" && pdfimages -list "$pdf"; } | sed 1,4d | wc -l)
    expect "the number of fonts and bitmaps in $pdf" "$listed" 0
done

paper paper <<'TEX'
\figureof{8.5cm}{\input{board}}
\figureof{100pt}{\input{coins}}
\figureof{2cm}{\input{one}}
\input{table}\par\medskip
\figureof{8.5cm}{\includegraphics{histograms.pdf}}
\figureof{3cm}{\includegraphics{small.png}}
\figureof{8.5cm}{\includegraphics{graph.pdf}}
\figureof{8.5cm}{\includegraphics{trees.pdf}}
\figureof{240pt}{\includegraphics{torus.pdf}}
\figureof{8.5cm}{\includegraphics{growth.pdf}}
\figureof{2in}{\includegraphics{board.pdf}}
\figureof{8.5cm}{\includegraphics{puzzle.pdf}}
\figureof{85mm}{\input{largest}}
TEX
compile paper || fail "LaTeX stops on the paper"
expect "the number of LaTeX's warnings" "$(grep -ciE 'warning[: ]+[^/]|overfull|missing character' paper.log)" 0
qpdf --check paper.pdf >qpdf.log || fail "qpdf finds a fault in the paper"
pdftotext paper.pdf paper.txt
grep -q 504 paper.txt || fail "the paper lacks the table's count"
[[ -z ${1-} ]] || cp paper.pdf "$1"

# The test of a width must itself be able to fail.
paper narrow <<<'\figureof{8.4cm}{\input{board}}'
! compile narrow || fail "a figure that is too wide passes"
grep -q 'is wider than' narrow.log || fail "the narrow paper fails for another reason"
echo "ok: LaTeX takes every figure"
