//! Words for the way that a pointer went.

use leet_model::Offset;

/// A point is left out if the line passes this near to it all the same.
const NEAR: f64 = 1.5;
/// A swipe may stray this far to the side for each pixel that it goes.
const STRAY: f64 = 0.3;

/// Such as `left 180`, if the path is straight and along an axis.
pub fn direction(path: &[Offset]) -> Option<String> {
    let end = *path.last()?;
    let is_across = end.x.abs() > end.y.abs();
    let split = |point: &Offset| if is_across { (point.x, point.y) } else { (point.y, point.x) };
    let far = split(&end).0;
    let is_straight = path.iter().map(split).all(|(along, aside)| {
        f64::from(aside.abs()) <= f64::from(far.abs()) * STRAY && along.abs() <= far.abs()
    });
    let way = [["up", "down"], ["left", "right"]][usize::from(is_across)][usize::from(far > 0)];
    is_straight.then(|| format!("{way} {}", far.abs()))
}

/// The corners of a path, as a script lists them.
pub fn points(start: Offset, path: &[Offset]) -> String {
    let all: Vec<_> = [start].into_iter().chain(path.iter().map(|point| start + *point)).collect();
    let (mut corners, mut last) = (vec![start], 0);
    for next in 2..all.len() {
        if all[last + 1..next].iter().any(|point| distance(*point, all[last], all[next]) > NEAR) {
            last = next - 1;
            corners.push(all[last]);
        }
    }
    corners.extend(all.last());
    corners.iter().map(Offset::to_string).collect::<Vec<_>>().join(" ")
}

/// From a point to the stretch between two others.
fn distance(point: Offset, from: Offset, to: Offset) -> f64 {
    let [[x, y], [across, down]] =
        [point - from, to - from].map(|each| [each.x, each.y].map(f64::from));
    let along =
        ((x * across + y * down) / (across * across + down * down).max(1.0)).clamp(0.0, 1.0);
    (x - along * across).hypot(y - along * down)
}
