//! The README's picture: the real binary's screen, cell by cell, as SVG.

use std::fmt::Write;

use vt100::{Cell, Color, Screen};

use super::{in_repository, read};
use crate::support::{Sandbox, Terminal};

const PICTURE: &str = "docs/screen.svg";
const UPDATE: &str = "CURATE_UPDATE_DOCS=1 cargo test --test it picture";
const COLUMNS: u16 = 108;
const ROWS: u16 = 20;
// In the picture's own units. A monospaced letter is 0.6 of the font's size wide.
const FONT_SIZE: u16 = 15;
const WIDTH: u16 = 9;
const HEIGHT: u16 = 20;
const BASELINE: u16 = 15;
const MARGIN: u16 = 14;

#[test]
fn the_picture_is_of_the_real_screen() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("COLORTERM", "truecolor").set_env("CURATE_THEME", "dark");
    let mut terminal = Terminal::start(&sandbox.command("demo"), COLUMNS, ROWS);
    terminal.wait_for("1 of 40").press("aa").wait_for("60 minutes is not in").wait_for("accepted item 2");
    if std::env::var_os("CURATE_UPDATE_DOCS").is_some() {
        std::fs::write(in_repository(PICTURE), svg(terminal.cells())).unwrap();
    }
    let saved = read(PICTURE);
    terminal.wait_until(&format!("{PICTURE}; to update it: {UPDATE}"), |terminal| svg(terminal.cells()) == saved);
}

fn svg(screen: &Screen) -> String {
    let (width, height) = (COLUMNS * WIDTH + 2 * MARGIN, ROWS * HEIGHT + 2 * MARGIN);
    let page = colour(screen.cell(0, 0).unwrap().bgcolor());
    let (mut fills, mut letters) = (String::new(), String::new());
    for row in 0..ROWS {
        let cells: Vec<_> = (0..COLUMNS).map(|column| screen.cell(row, column).unwrap()).collect();
        let y = MARGIN + row * HEIGHT;
        for (x, run) in runs(&cells, |a, b| a.bgcolor() == b.bgcolor()) {
            let fill = colour(run[0].bgcolor());
            if fill != page {
                fills += &rectangle(x, y, width_of(run), HEIGHT, &fill);
            }
        }
        // A sign may come from another font, so it is placed by itself.
        let is_one_run = |a: &Cell, b: &Cell| {
            let (first, second) = (a.contents(), b.contents());
            attributes(a) == attributes(b) && (first.is_ascii() && second.is_ascii() || first == second && is_rule(a))
        };
        runs(&cells, is_one_run).for_each(|(x, run)| letters += &draw(x, y, run));
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" font-size=\"{FONT_SIZE}\">\n\
         <desc>Generated. To update: {UPDATE}</desc>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"10\" fill=\"{page}\"/>\n\
         <g shape-rendering=\"crispEdges\">\n{fills}{letters}</g>\n</svg>\n"
    )
}

/// Neighbours that belong together, with the left edge of the first.
fn runs<'a>(
    cells: &'a [&'a Cell],
    belong: impl Fn(&Cell, &Cell) -> bool,
) -> impl Iterator<Item = (u16, &'a [&'a Cell])> {
    cells
        .chunk_by(move |a, b| belong(a, b))
        .scan(MARGIN, |x, run| Some((std::mem::replace(x, *x + width_of(run)), run)))
}

fn width_of(run: &[&Cell]) -> u16 {
    WIDTH * u16::try_from(run.len()).unwrap()
}

fn is_rule(cell: &Cell) -> bool {
    matches!(cell.contents(), "─" | "━")
}

/// Lines are drawn as shapes, because fonts leave gaps between them.
fn draw(x: u16, y: u16, run: &[&Cell]) -> String {
    let (fill, centre, middle) = (colour(run[0].fgcolor()), x + WIDTH / 2, y + HEIGHT / 2);
    let upright = |left, thickness| rectangle(left, y, thickness, HEIGHT, &fill);
    match run[0].contents() {
        "│" => upright(centre, 1),
        "┃" => upright(centre - 1, 3),
        "▕" => upright(x + WIDTH - 2, 2),
        "├" => upright(centre, 1) + &rectangle(centre, middle, x + WIDTH - centre, 1, &fill),
        "─" => rectangle(x, middle, width_of(run), 1, &fill),
        "━" => rectangle(x, middle - 1, width_of(run), 3, &fill),
        _ => text(x, y, run),
    }
}

fn text(x: u16, y: u16, run: &[&Cell]) -> String {
    let is_blank = |cell: &Cell| cell.contents().trim().is_empty();
    let Some(first) = run.iter().position(|cell| !is_blank(cell)) else { return String::new() };
    let (x, run) = (x + width_of(&run[..first]), &run[first..=run.iter().rposition(|cell| !is_blank(cell)).unwrap()]);
    let words: String = run.iter().map(|cell| if is_blank(cell) { " " } else { cell.contents() }).collect();
    let words = words.replace('&', "&amp;").replace('<', "&lt;").replace(' ', "\u{a0}");
    let (y, length, attributes) = (y + BASELINE, width_of(run), attributes(run[0]));
    format!("<text x=\"{x}\" y=\"{y}\" textLength=\"{length}\" {attributes}>{words}</text>\n")
}

fn attributes(cell: &Cell) -> String {
    let mut attributes = format!("fill=\"{}\"", colour(cell.fgcolor()));
    let styles = [
        (cell.bold(), "font-weight", "bold"),
        (cell.italic(), "font-style", "italic"),
        (cell.underline(), "text-decoration", "underline"),
    ];
    for (_, name, value) in styles.into_iter().filter(|(is_on, ..)| *is_on) {
        write!(attributes, " {name}=\"{value}\"").unwrap();
    }
    attributes
}

fn rectangle(x: u16, y: u16, width: u16, height: u16, fill: &str) -> String {
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{fill}\"/>\n")
}

fn colour(colour: Color) -> String {
    match colour {
        Color::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
        // The dark theme sets both colours of every cell, so this one is not drawn yet.
        _ => "none".into(),
    }
}
