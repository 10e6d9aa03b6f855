//! Curves in a unit square, for the reviewer and the command line alike.
//!
//! They are drawn in box lines. Braille would be finer, but common terminal fonts lack it.

/// What a piece of a drawing stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Plain,
    Title,
    Quiet,
    Now,
    /// Dotted, so that it can be told from `Now` without colour.
    Before,
}

pub type Line = Vec<(String, Stroke)>;

/// The width of the scale at the left.
pub const MARGIN: usize = 2;
/// The sides by which a line leaves a cell.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const UP: u8 = 4;
const DOWN: u8 = 8;
/// By the sum of those sides.
const GLYPHS: [char; 16] = [' ', '─', '─', '─', '│', '╯', '╰', '┴', '│', '╮', '╭', '┬', '│', '┤', '├', '┼'];

pub struct Plot {
    width: usize,
    height: usize,
    cells: Vec<(u8, Stroke)>,
}

impl Plot {
    pub fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.max(2), height.max(2));
        Self { width, height, cells: vec![(0, Stroke::Plain); width * height] }
    }

    /// A later curve covers an earlier one where they share a cell.
    pub fn draw(&mut self, curve: &[(f64, f64)], stroke: Stroke) {
        let (right, bottom) = ((self.width - 1) as f64, (self.height - 1) as f64);
        let mut corners =
            curve.iter().map(|(x, y)| ((x * right).round() as usize, ((1.0 - y) * bottom).round() as usize));
        let Some((mut x, mut y)) = corners.next() else { return };
        for (to_x, to_y) in corners {
            let (across, down) = (x.abs_diff(to_x), y.abs_diff(to_y));
            while (x, y) != (to_x, to_y) {
                // The axis with the larger share still to go moves, so a slope becomes even stairs.
                let goes_across = y == to_y || x.abs_diff(to_x) * down > y.abs_diff(to_y) * across;
                let (next, leaves, enters) = match goes_across {
                    true if x < to_x => ((x + 1, y), RIGHT, LEFT),
                    true => ((x - 1, y), LEFT, RIGHT),
                    false if y < to_y => ((x, y + 1), DOWN, UP),
                    false => ((x, y - 1), UP, DOWN),
                };
                self.mark(x, y, leaves, stroke);
                (x, y) = next;
                self.mark(x, y, enters, stroke);
            }
        }
    }

    fn mark(&mut self, x: usize, y: usize, side: u8, stroke: Stroke) {
        let cell = &mut self.cells[y * self.width + x];
        *cell = (side | if cell.1 == stroke { cell.0 } else { 0 }, stroke);
    }

    /// With a title and both axes. Every line is `MARGIN` wider than the plot.
    pub fn lines(&self, title: &str, across: &str) -> Vec<Line> {
        let width = self.width;
        let mut lines = vec![vec![(format!("  {title:<width$.width$}"), Stroke::Title)]];
        for (row, cells) in self.cells.chunks(width).enumerate() {
            let scale = match row {
                0 => "1┤",
                _ if row + 1 == self.height => "0┤",
                _ => " │",
            };
            let glyph = |&(sides, stroke): &(u8, Stroke)| {
                if stroke == Stroke::Before { '·' } else { GLYPHS[usize::from(sides)] }
            };
            let runs = cells.chunk_by(|a, b| a.1 == b.1);
            let runs = runs.map(|run| (run.iter().map(glyph).collect(), run[0].1));
            lines.push(std::iter::once((scale.to_owned(), Stroke::Quiet)).chain(runs).collect());
        }
        let (across, inner) = (format!(" {across} "), width - 2);
        lines.push(vec![(format!(" └0{across:─^inner$.inner$}1"), Stroke::Quiet)]);
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_perfect_curve_runs_up_the_left_and_along_the_top() {
        let mut plot = Plot::new(5, 2);
        plot.draw(&[(0.0, 0.0), (0.0, 1.0), (1.0, 1.0)], Stroke::Now);
        let text = |line: Line| line.into_iter().map(|(piece, _)| piece).collect::<String>();
        let lines: Vec<String> = plot.lines("ROC", "x").into_iter().map(text).collect();
        assert_eq!(lines, ["  ROC  ", "1┤╭────", "0┤│    ", " └0 x 1"]);
    }
}
