//! Paths as a PDF of one page. Letters are outlines, so the file needs no font.
//!
//! It knows only what our pictures use: paths that are filled or stroked in one colour. The crates that convert any SVG
//! would each bring a second copy of `usvg` and its font shaper.

use std::collections::BTreeSet;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, TextStr};
use resvg::tiny_skia::{PathSegment, Point, Transform};
use resvg::usvg::{Fill, Group, LineCap, LineJoin, Node, Opacity, Paint, Path, Stroke, Tree};

use crate::picture::width::MILLIMETRES_PER_INCH;

const POINTS_PER_INCH: f64 = 72.0;
const COMPRESSION_LEVEL: u8 = 6;
const CATALOG: Ref = Ref::new(1);
const PAGE_LIST: Ref = Ref::new(2);
const PAGE: Ref = Ref::new(3);
const CONTENT: Ref = Ref::new(4);
const INFORMATION: Ref = Ref::new(5);

/// The file has no date, so the same picture always has the same bytes.
pub fn encode(tree: &Tree, millimetres_across: f64, title: &str) -> Vec<u8> {
    let width = (millimetres_across / MILLIMETRES_PER_INCH * POINTS_PER_INCH) as f32;
    let scale = width / tree.size().width();
    let height = scale * tree.size().height();
    let mut painter = Painter { content: Content::new(), opacities: BTreeSet::new() };
    // In PDF, y runs upward.
    painter.paint_group(tree.root(), Transform::from_row(scale, 0.0, 0.0, -scale, 0.0, height));

    let mut pdf = Pdf::new();
    // pdfLaTeX warns of a figure whose version is later than its own 1.5.
    pdf.set_version(1, 4);
    pdf.catalog(CATALOG).pages(PAGE_LIST);
    pdf.pages(PAGE_LIST).kids([PAGE]).count(1);
    pdf.document_info(INFORMATION).title(TextStr(title)).creator(TextStr("coinperm"));
    write_page(&mut pdf, Rect::new(0.0, 0.0, width, height), &painter.opacities);
    let compressed = compress_to_vec_zlib(&painter.content.finish(), COMPRESSION_LEVEL);
    pdf.stream(CONTENT, &compressed).filter(Filter::FlateDecode);
    pdf.finish()
}

fn write_page(pdf: &mut Pdf, bounds: Rect, opacities: &BTreeSet<u8>) {
    let mut page = pdf.page(PAGE);
    page.parent(PAGE_LIST).media_box(bounds).contents(CONTENT);
    let mut resources = page.resources();
    let mut states = resources.ext_g_states();
    for &opacity in opacities {
        let alpha = f32::from(opacity) / f32::from(u8::MAX);
        let mut state = states.insert(Name(state_name(opacity).as_bytes())).dict();
        state.pair(Name(b"CA"), alpha).pair(Name(b"ca"), alpha);
        state.finish();
    }
}

fn state_name(opacity: u8) -> String {
    format!("opacity{opacity}")
}

struct Painter {
    content: Content,
    /// Those that `content` names, out of 255. The page must define each.
    opacities: BTreeSet<u8>,
}

impl Painter {
    fn paint_group(&mut self, group: &Group, transform: Transform) {
        let Transform { sx, ky, kx, sy, tx, ty } = transform;
        self.content.save_state();
        self.content.transform([sx, ky, kx, sy, tx, ty]);
        for node in group.children() {
            match node {
                Node::Group(inner) => self.paint_group(inner, inner.transform()),
                Node::Text(text) => self.paint_group(text.flattened(), text.flattened().transform()),
                Node::Path(path) => self.paint_path(path),
                Node::Image(_) => unreachable!("no picture holds an image"),
            }
        }
        self.content.restore_state();
    }

    fn paint_path(&mut self, path: &Path) {
        if let Some(fill) = path.fill() {
            self.content.save_state();
            self.set_fill(fill);
            self.trace(path);
            self.content.fill_nonzero().restore_state();
        }
        if let Some(stroke) = path.stroke() {
            self.content.save_state();
            self.set_stroke(stroke);
            self.trace(path);
            self.content.stroke().restore_state();
        }
    }

    fn set_fill(&mut self, fill: &Fill) {
        let [red, green, blue] = colour_of(fill.paint());
        self.content.set_fill_rgb(red, green, blue);
        self.set_opacity(fill.opacity());
    }

    fn set_stroke(&mut self, stroke: &Stroke) {
        let [red, green, blue] = colour_of(stroke.paint());
        self.content.set_stroke_rgb(red, green, blue);
        self.set_opacity(stroke.opacity());
        self.content.set_line_width(stroke.width().get());
        if stroke.linecap() == LineCap::Round {
            self.content.set_line_cap(LineCapStyle::RoundCap);
        }
        if stroke.linejoin() == LineJoin::Round {
            self.content.set_line_join(LineJoinStyle::RoundJoin);
        }
        if let Some(dashes) = stroke.dasharray() {
            self.content.set_dash_pattern(dashes.iter().copied(), stroke.dashoffset());
        }
    }

    fn set_opacity(&mut self, opacity: Opacity) {
        let opacity = opacity.to_u8();
        if opacity < u8::MAX {
            self.opacities.insert(opacity);
            self.content.set_parameters(Name(state_name(opacity).as_bytes()));
        }
    }

    fn trace(&mut self, path: &Path) {
        let mut current = Point::zero();
        for segment in path.data().segments() {
            match segment {
                PathSegment::MoveTo(to) => {
                    self.content.move_to(to.x, to.y);
                    current = to;
                }
                PathSegment::LineTo(to) => {
                    self.content.line_to(to.x, to.y);
                    current = to;
                }
                PathSegment::QuadTo(control, to) => {
                    // PDF has only cubic curves. This one is the same curve.
                    let first = two_thirds_of_the_way(current, control);
                    let second = two_thirds_of_the_way(to, control);
                    self.content.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
                    current = to;
                }
                PathSegment::CubicTo(first, second, to) => {
                    self.content.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
                    current = to;
                }
                PathSegment::Close => {
                    self.content.close_path();
                }
            }
        }
    }
}

fn two_thirds_of_the_way(from: Point, to: Point) -> Point {
    Point::from_xy((from.x + 2.0 * to.x) / 3.0, (from.y + 2.0 * to.y) / 3.0)
}

/// Red, green and blue, from 0 to 1.
fn colour_of(paint: &Paint) -> [f32; 3] {
    let Paint::Color(colour) = paint else {
        unreachable!("no picture has a gradient or a pattern");
    };
    [colour.red, colour.green, colour.blue].map(|part| f32::from(part) / f32::from(u8::MAX))
}
